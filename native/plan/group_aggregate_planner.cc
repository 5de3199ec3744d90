// Flink counterparts: StreamExecGroupAggregate, and its local, incremental and global phases.
#include <optional>
#include <utility>

#include "operators/aggregate/group_aggregate.h"
#include "operators/aggregate/jvm_group_aggregate.h"
#include "operators/aggregate/mini_batch_aggregate.h"
#include "operators/aggregate/two_phase_aggregate.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"
#include "plan/mini_batch.h"

namespace millrace {
namespace {

constexpr Gap kPartialViews{
    "DISTINCT, or MIN or MAX over retractions, is not supported in two phases",
    "An aggregate is `DISTINCT`, or is a `MIN` or `MAX` over retractions."};

// The calls share one accumulator row and their DISTINCT views, so they all go to the JVM.
PlannedOperator PlanInJvm(const Json& node, GroupAggregateOptions options) {
  PlannedOperator result;
  Demand demand = Demand::Nullness();
  for (const int field : options.grouping) demand.Add(Demand::OfField(field));
  for (const Json& call : node["aggCalls"].items()) {
    for (const int field : call["argList"].AsInts()) demand.Add(Demand::OfField(field));
    if (const int filter = call["filterArg"].AsInt(); filter >= 0) {
      demand.Add(Demand::OfField(filter));
    }
    result.jvm_aggregates.push_back(DescribeCall(call, options.input));
  }
  result.input_demands = {std::move(demand)};
  result.op = MakeJvmGroupAggregate(std::move(options), ParseStates(node["aggregates"]["states"]));
  return result;
}

GroupAggregateOptions ReadOptions(const PlanNode& node) {
  return {.input = node.inputs.at(0),
          .grouping = node.json["grouping"].AsInts(),
          .output = node.output,
          .demand = node.demand,
          .retracts = node.json["needRetraction"].AsBool(),
          .emits_update_before = IsTrue(node.json["generateUpdateBefore"]),
          .ttl = StateTtl(node, 0),
          .batch_size = node.settings.batch_size};
}

std::vector<bool> ReadFlags(const Json& json) {
  std::vector<bool> flags;
  for (const Json& flag : json.items()) flags.push_back(flag.AsBool());
  return flags;
}

Refusable<PlannedOperator> PlanGroupAggregate(const PlanNode& node) {
  GroupAggregateOptions options = ReadOptions(node);
  const std::vector<bool> retracting = ReadFlags(node.json["aggCallNeedRetractions"]);
  Refusable<Accumulators> kernels =
      PlanAccumulators(node.json["aggCalls"], options.input, retracting, options.retracts);

  PlannedOperator result;
  if (auto* accumulators = std::get_if<Accumulators>(&kernels)) {
    result.input_demands = {AggregationDemand(*accumulators, options.grouping)};
    result.op =
        HasMiniBatch(node)
            ? MakeMiniBatchAggregate(std::move(options), std::move(*accumulators), BundleSize(node))
            : MakeGroupAggregate(std::move(options), std::move(*accumulators));
  } else if (HasMiniBatch(node)) {
    return std::get<Refusal>(kernels);
  } else {
    result = PlanInJvm(node.json, std::move(options));
  }
  result.keyed = true;
  result.worth_row_edges = true;
  return result;
}

Refusable<Accumulators> PlanMergeable(const Json& node, const Type& input, bool count_rows) {
  Refusable<Accumulators> planned = PlanAccumulators(
      node["aggCalls"], input, ReadFlags(node["aggCallNeedRetractions"]), count_rows);
  const auto* accumulators = std::get_if<Accumulators>(&planned);
  if (accumulators != nullptr && accumulators->has_views()) return Refuse(kPartialViews);
  return planned;
}

Refusable<PlannedOperator> PlanLocal(const PlanNode& node) {
  GroupAggregateOptions options = ReadOptions(node);
  Refusable<Accumulators> kernels = PlanMergeable(node.json, options.input, options.retracts);
  if (const auto* refusal = std::get_if<Refusal>(&kernels)) return *refusal;
  auto& accumulators = std::get<Accumulators>(kernels);
  PlannedOperator planned;
  planned.input_demands = {AggregationDemand(accumulators, options.grouping)};
  planned.worth_row_edges = true;
  planned.op = MakeLocalAggregate(std::move(options), std::move(accumulators), BundleSize(node));
  return planned;
}

Refusable<PlannedOperator> PlanGlobal(const PlanNode& node) {
  GroupAggregateOptions options = ReadOptions(node);
  // After an incremental phase, one of the calls may add up that phase's counts of rows.
  std::optional<int> count_result;
  if (const Json& index = node.json["indexOfCountStar"]; !index.is_null()) {
    count_result = index.AsInt();
  }
  Refusable<Accumulators> kernels =
      PlanMergeable(node.json, Type::FromJson(node.json["localAggInputRowType"]),
                    options.retracts && !count_result);
  if (const auto* refusal = std::get_if<Refusal>(&kernels)) return *refusal;
  PlannedOperator planned = PlannedOperator::Keyed(1);
  planned.op = MakeGlobalAggregate(std::move(options), std::get<Accumulators>(std::move(kernels)),
                                   count_result, BundleSize(node));
  return planned;
}

}  // namespace

OperatorEntries GroupAggregateOperators() {
  return {
      MiniBatchAssignerEntry(),
      {"GroupAggregate",
       {"stream-exec-group-aggregate_1"},
       PlanGroupAggregate,
       "Every aggregate function, with `FILTER`, `DISTINCT` and retractions. Under mini-batch, "
       "those with a kernel.",
       {&kAggregateFunction}},
      {"LocalGroupAggregate",
       {"stream-exec-local-group-aggregate_1"},
       PlanLocal,
       "The first of two phases under mini-batch.",
       {&kAggregateFunction, &kPartialViews}},
      {"GlobalGroupAggregate",
       {"stream-exec-global-group-aggregate_1"},
       PlanGlobal,
       "The last phase under mini-batch.",
       {&kAggregateFunction, &kPartialViews}},
  };
}

}  // namespace millrace
