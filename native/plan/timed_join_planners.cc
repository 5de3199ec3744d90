// The planners of the joins that time bounds.
#include <array>
#include <optional>
#include <utility>

#include "functions/wrapping.h"
#include "operators/join/interval_join.h"
#include "operators/join/temporal_join.h"
#include "plan/catalog.h"
#include "plan/join_specs.h"

namespace millrace {
namespace {

constexpr Gap kEmptyInterval{"the interval is empty", "The upper bound is below the lower one."};
constexpr Gap kProctimeVersions{"a temporal join on processing time is not supported",
                                "The versions are by processing time."};

// Besides Flink's members, the node has "cleanUpDelayMillis".
Refusable<PlannedOperator> PlanIntervalJoin(const PlanNode& node) {
  const Json& bounds = node.json["intervalJoinSpec"]["windowBounds"];
  const int64_t lower = bounds["leftLowerBound"].AsInt64();
  const int64_t upper = bounds["leftUpperBound"].AsInt64();
  if (upper < lower) return Refuse(kEmptyInterval);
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

// Besides Flink's members, the node has "retentionMillis".
Refusable<PlannedOperator> PlanTemporalJoin(const PlanNode& node) {
  const std::array fields = {node.json["leftTimeAttributeIndex"].AsInt(),
                             node.json["rightTimeAttributeIndex"].AsInt()};
  if (fields[kRight] < 0) return Refuse(kProctimeVersions);
  return PlanAnyJoin(
      node, node.json["joinSpec"], [&](JoinSpec join, std::optional<Evaluator> condition) {
        return MakeTemporalJoin({std::move(join), fields, node.json["retentionMillis"].AsInt64()},
                                std::move(condition));
      });
}

}  // namespace

OperatorEntries TimedJoinOperators() {
  return {
      {"IntervalJoin",
       {"stream-exec-interval-join_1"},
       PlanIntervalJoin,
       "Inner and outer, by either time.",
       {&kEmptyInterval}},
      {"TemporalJoin",
       {"stream-exec-temporal-join_1"},
       PlanTemporalJoin,
       "By event time.",
       {&kProctimeVersions}},
  };
}

}  // namespace millrace
