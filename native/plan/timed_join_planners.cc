// The planners of the joins that time bounds.
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "core/demand_part.h"
#include "functions/wrapping.h"
#include "operators/join/interval_join.h"
#include "operators/join/proctime_temporal_join.h"
#include "operators/join/temporal_join.h"
#include "operators/join/unmatched_side.h"
#include "plan/catalog.h"
#include "plan/join_specs.h"

namespace millrace {
namespace {

// Besides Flink's members, the node has "cleanUpDelayMillis".
Refusable<PlannedOperator> PlanIntervalJoin(const PlanNode& node) {
  const Json& bounds = node.json["intervalJoinSpec"]["windowBounds"];
  const int64_t lower = bounds["leftLowerBound"].AsInt64();
  const int64_t upper = bounds["leftUpperBound"].AsInt64();
  IntervalJoinSpec spec{.join = {},
                        .reaches = {WrappingSubtract(int64_t{0}, lower), upper},
                        .clean_up_delay = node.json["cleanUpDelayMillis"].AsInt64()};
  if (bounds["isEventTime"].AsBool()) {
    spec.rowtime_fields = {bounds["leftTimeIndex"].AsInt(), bounds["rightTimeIndex"].AsInt()};
  }
  return PlanAnyJoin(node, node.json["intervalJoinSpec"]["joinSpec"],
                     [&](JoinSpec join, std::optional<Evaluator> condition) {
                       spec.join = std::move(join);
                       return MakeIntervalJoin(std::move(spec), std::move(condition));
                     });
}

// For an empty interval Flink has an operator on each input, so this node is ours:
// {"firstField": n}, where the input's fields go, or {} if its rows are dropped.
Refusable<PlannedOperator> PlanUnmatchedSide(const PlanNode& node) {
  PlannedOperator planned;
  planned.input_demands = {Demand::Nullness()};
  std::optional<size_t> first_field;
  if (!node.json["firstField"].is_null()) {
    first_field = node.json["firstField"].AsInt();
    planned.input_demands = {PartOf(node.demand, *first_field, node.inputs.at(0).children.size())};
  }
  planned.op = std::make_unique<UnmatchedSide>(node.output, first_field);
  return planned;
}

// Besides Flink's members, the node has "retentionMillis".
Refusable<PlannedOperator> PlanTemporalJoin(const PlanNode& node) {
  const std::array fields = {node.json["leftTimeAttributeIndex"].AsInt(),
                             node.json["rightTimeAttributeIndex"].AsInt()};
  const int64_t retention = node.json["retentionMillis"].AsInt64();
  PlannedOperator planned = PlanAnyJoin(
      node, node.json["joinSpec"], [&](JoinSpec join, std::optional<Evaluator> condition) {
        return fields[kRight] < 0
                   ? MakeProctimeTemporalJoin(std::move(join), retention, std::move(condition))
                   : MakeTemporalJoin({std::move(join), fields, retention}, std::move(condition));
      });
  planned.follows_first_watermark = fields[kRight] < 0;
  return planned;
}

}  // namespace

OperatorEntries TimedJoinOperators() {
  return {
      {"IntervalJoin",
       {"stream-exec-interval-join_1"},
       PlanIntervalJoin,
       "Inner and outer, by either time."},
      {"IntervalJoin with an empty interval", {"unmatched-side"}, PlanUnmatchedSide, "All."},
      {"TemporalJoin",
       {"stream-exec-temporal-join_1"},
       PlanTemporalJoin,
       "By event time, and with a temporal table function by processing time too."},
  };
}

}  // namespace millrace
