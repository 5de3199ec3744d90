// The planner of Flink's StreamExecOverAggregate. Besides Flink's members, the node has
// "retentionMillis" and, for a bounded frame, "precedingBound": rows or milliseconds.
#include <utility>

#include "operators/over/range_over.h"
#include "operators/over/rows_over.h"
#include "operators/over/unbounded_over.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"

namespace millrace {
namespace {

constexpr Gap kFrameBound{"the frame's bound is out of range",
                          "The frame reaches back by less than 0 or more than 2^62."};
constexpr Gap kNonTimeOrder{"ordering by a column that is no time attribute is not supported",
                            "The order is by a column that is no time attribute."};
constexpr Gap kVersion1{
    "version 1 of the unbounded OVER window is not supported",
    "The frame is unbounded, by event time, and `table.exec.unbounded-over.version` is 1."};

// Flink has checked that there is one group, with one ascending field and no following rows.
Refusable<OverSpec> ReadSpec(const PlanNode& node, const Json& group) {
  OverSpec spec{.input = node.inputs.at(0),
                .partition = node.json["overSpec"]["partition"]["fields"].AsInts(),
                .counts_rows = group["isRows"].AsBool(),
                .retention = node.json["retentionMillis"].AsInt64(),
                .demand = node.demand,
                .batch_size = node.settings.batch_size};
  if (const Json& bound = node.json["precedingBound"]; !bound.is_null()) {
    if (bound.AsInt64() < 0 || bound.AsInt64() > INT64_MAX / 2) {
      return Refuse(kFrameBound);
    }
    spec.length = bound.AsInt64() + (spec.counts_rows ? 1 : 0);
  }
  const int field = group["orderBy"]["fields"].items().front()["index"].AsInt();
  if (node.IsTimeAttribute(field, TimeAttribute::kProctime)) return spec;
  if (!node.IsTimeAttribute(field, TimeAttribute::kRowtime)) {
    return Refuse(kNonTimeOrder);
  }
  const Json& version = node.json["unboundedOverVersion"];
  if (!spec.length && (version.is_null() || version.AsInt() != 2)) {
    return Refuse(kVersion1);
  }
  spec.rowtime_field = field;
  return spec;
}

Refusable<PlannedOperator> PlanOverAggregate(const PlanNode& node) {
  const Json& group = node.json["overSpec"]["groups"].items().front();
  Refusable<OverSpec> read = ReadSpec(node, group);
  if (const auto* refusal = std::get_if<Refusal>(&read)) return *refusal;
  auto& spec = std::get<OverSpec>(read);

  const auto constants = node.json["overSpec"]["constants"].items();
  Type arguments = spec.input;
  for (const Json& constant : constants) {
    arguments.children.push_back(Type::FromJson(constant["type"]));
  }
  const bool is_bounded = spec.length.has_value();
  const std::vector<bool> retracting(group["aggCalls"].items().size(), is_bounded);
  Refusable<Accumulators> accumulators =
      PlanAccumulators(group["aggCalls"], arguments, retracting, is_bounded);
  if (const auto* refusal = std::get_if<Refusal>(&accumulators)) return *refusal;

  PlannedOperator planned = PlannedOperator::Keyed(1);
  OverAggregates aggregates{std::get<Accumulators>(std::move(accumulators)),
                            Evaluator(Json(), constants, Demand::Everything(), spec.input,
                                      node.settings, planned.jvm_calls)};
  const auto make = !is_bounded        ? MakeUnboundedOver
                    : spec.counts_rows ? MakeRowsOver
                                       : MakeRangeOver;
  planned.op = make(std::move(spec), std::move(aggregates));
  return planned;
}

}  // namespace

OperatorEntries OverOperators() {
  return {
      {"OverAggregate",
       {"stream-exec-over-aggregate_1"},
       PlanOverAggregate,
       "`ROWS` and `RANGE`, bounded or not, by either time.",
       {&kAggregateFunction, &kNonTimeOrder, &kVersion1, &kFrameBound}},
  };
}

}  // namespace millrace
