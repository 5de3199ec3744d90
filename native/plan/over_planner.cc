// The planner of Flink's StreamExecOverAggregate. Besides Flink's members, the node has
// "retentionMillis", "expiresWholeKeys" and, if bounded, "precedingBound": rows or milliseconds.
#include <algorithm>
#include <utility>

#include "operators/over/non_time_over.h"
#include "operators/over/range_over.h"
#include "operators/over/rows_over.h"
#include "operators/over/unbounded_over.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"
#include "plan/ranking_specs.h"

namespace millrace {
namespace {

constexpr Gap kFrameBound{"the frame's bound is out of range",
                          "The frame reaches back by less than 0 or more than 2^62."};
constexpr Gap kNonTimeRows{
    "these aggregates are not supported over ROWS in the order of a column that is no time "
    "attribute",
    "The frame is `ROWS` by a column that is no time attribute, and an aggregate's accumulator is "
    "not just its result, as that of `COUNT`, `SUM`, `MIN` or `MAX` is. Flink takes one for the "
    "other."};

int OrderField(const Json& group) { return ItemOf(group["orderBy"]["fields"], 0)["index"].AsInt(); }

// Flink has checked that there is one group, with one ascending field and no following rows.
Refusable<OverSpec> ReadSpec(const PlanNode& node, const Json& group) {
  OverSpec spec{.input = node.inputs.at(0),
                .partition = node.json["overSpec"]["partition"]["fields"].AsInts(),
                .counts_rows = group["isRows"].AsBool(),
                .retention = node.json["retentionMillis"].AsInt64(),
                .expires_whole_keys = IsTrue(node.json["expiresWholeKeys"]),
                .demand = node.demand,
                .batch_size = node.settings.batch_size};
  if (const Json& bound = node.json["precedingBound"]; !bound.is_null()) {
    if (bound.AsInt64() < 0 || bound.AsInt64() > INT64_MAX / 2) {
      return Refuse(kFrameBound);
    }
    spec.length = bound.AsInt64() + (spec.counts_rows ? 1 : 0);
  }
  if (node.IsTimeAttribute(OrderField(group), TimeAttribute::kRowtime)) {
    spec.rowtime_field = OrderField(group);
    const Json& version = node.json["unboundedOverVersion"];
    spec.fires_at_each_watermark = version.is_null() || version.AsInt() == 1;
  }
  return spec;
}

// As RunningTotals takes them. A function whose accumulator is one plain value of its result's type
// has no other result, and both fields of RANK's are the rank.
std::vector<int> FieldResults(const PlanNode& node, const Json& group, const Type& accumulator) {
  std::vector<int> results;
  for (int result = 0; const Json& call : group["aggCalls"].items()) {
    const Json& name = call["internalName"];
    results.insert(results.end(), !name.is_null() && name.AsString() == "$RANK$1" ? 2 : 1,
                   result++);
  }
  const auto holds = [&](const Type& field, int result) {
    const Type& type = node.output.children.at(node.inputs.at(0).children.size() + result);
    return field.children.empty() && field.id != TypeId::kRaw &&
           field.ToString() == type.ToString();
  };
  if (!std::ranges::equal(accumulator.children, results, holds)) results.clear();
  return results;
}

Refusable<std::unique_ptr<Operator>> MakeOver(const PlanNode& node, const Json& group,
                                              OverSpec spec, OverAggregates aggregates) {
  if (spec.rowtime_field || node.IsTimeAttribute(OrderField(group), TimeAttribute::kProctime)) {
    const auto make = !spec.length       ? MakeUnboundedOver
                      : spec.counts_rows ? MakeRowsOver
                                         : MakeRangeOver;
    return make(std::move(spec), std::move(aggregates));
  }
  const auto order = ReadOrder(group["orderBy"], spec.input);
  if (const auto* refusal = std::get_if<Refusal>(&order)) return *refusal;
  const Accumulators& accumulators = aggregates.accumulators;
  std::vector<int> results = FieldResults(node, group, accumulators.row_type());
  if (spec.counts_rows && results.size() != accumulators.result_count()) {
    return Refuse(kNonTimeRows);
  }
  return MakeNonTimeOver(std::move(spec), std::move(aggregates), std::get<0>(order).at(0),
                         std::move(results));
}

Refusable<PlannedOperator> PlanOverAggregate(const PlanNode& node) {
  const Json& group = ItemOf(node.json["overSpec"]["groups"], 0);
  Refusable<OverSpec> read = ReadSpec(node, group);
  if (const auto* refusal = std::get_if<Refusal>(&read)) return *refusal;
  auto& spec = std::get<OverSpec>(read);

  const auto constants = node.json["overSpec"]["constants"].items();
  Type arguments = spec.input;
  for (const Json& constant : constants) {
    arguments.children.push_back(Type::FromJson(constant["type"]));
  }
  const bool is_bounded = spec.length.has_value();
  const Json& calls = group["aggCalls"];
  PlannedOperator planned = PlannedOperator::Keyed(1);
  OverAggregates aggregates{
      PlanAggregates(node,
                     {.calls = calls,
                      .input = arguments,
                      .retracting = std::vector<bool>(calls.items().size(), is_bounded),
                      .options = {.count_rows = is_bounded}},
                     planned),
      Evaluator(Json(), constants, Demand::Everything(), spec.input, node.settings,
                planned.jvm_calls)};
  auto made = MakeOver(node, group, std::move(spec), std::move(aggregates));
  if (const auto* refusal = std::get_if<Refusal>(&made)) return *refusal;
  planned.op = std::get<0>(std::move(made));
  return planned;
}

}  // namespace

OperatorEntries OverOperators() {
  return {
      {"OverAggregate",
       {"stream-exec-over-aggregate_1"},
       PlanOverAggregate,
       "`ROWS` and `RANGE`, bounded or not, by either time. Unbounded frames by any other column, "
       "also over updates. Any aggregate function.",
       {&kSortKeyType, &kNonTimeRows, &kFrameBound}},
  };
}

}  // namespace millrace
