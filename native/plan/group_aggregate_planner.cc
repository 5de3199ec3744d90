// Flink counterparts: StreamExecGroupAggregate, and its local, incremental and global phases.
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

AggregateCalls ReadCalls(const Json& node, const Type& input) {
  return {.calls = node["aggCalls"],
          .input = input,
          .retracting = ReadFlags(node["aggCallNeedRetractions"]),
          .options = {.count_rows = node["needRetraction"].AsBool()}};
}

Refusable<PlannedOperator> PlanGroupAggregate(const PlanNode& node) {
  GroupAggregateOptions options = ReadOptions(node);
  PlannedOperator planned = PlannedOperator::Keyed(1);
  Accumulators accumulators = PlanAggregates(node, ReadCalls(node.json, options.input), planned);
  planned.input_demands = {AggregationDemand(accumulators, options.grouping)};
  if (HasMiniBatch(node)) {
    planned.op =
        MakeMiniBatchAggregate(std::move(options), std::move(accumulators), BundleSize(node));
  } else if (accumulators.is_in_jvm()) {
    planned.op =
        MakeJvmGroupAggregate(std::move(options), ParseStates(node.json["aggregates"]["states"]));
  } else {
    planned.op = MakeGroupAggregate(std::move(options), std::move(accumulators));
  }
  return planned;
}

Refusable<PlannedOperator> PlanLocal(const PlanNode& node) {
  GroupAggregateOptions options = ReadOptions(node);
  AggregateCalls calls = ReadCalls(node.json, options.input);
  calls.merges = true;
  PlannedOperator planned;
  Accumulators accumulators = PlanAggregates(node, calls, planned);
  planned.input_demands = {AggregationDemand(accumulators, options.grouping)};
  planned.stateful = true;
  planned.op = MakeLocalAggregate(std::move(options), std::move(accumulators), BundleSize(node));
  return planned;
}

Refusable<PlannedOperator> PlanIncremental(const PlanNode& node) {
  const Json& json = node.json;
  const Type local_input = Type::FromJson(json["partialLocalAggInputRowType"]);
  const AggregateCalls calls{.calls = json["partialOriginalAggCalls"],
                             .input = local_input,
                             .retracting = ReadFlags(json["partialAggCallNeedRetractions"]),
                             .options = {.count_rows = json["partialAggNeedRetraction"].AsBool(),
                                         .stores_only_distinct = true},
                             .merges = true};
  PlannedOperator planned = PlannedOperator::Keyed(1);
  Accumulators accumulators = PlanAggregates(node, calls, planned);
  planned.op = MakeIncrementalAggregate({.input = node.inputs.at(0),
                                         .grouping = json["partialAggGrouping"].AsInts(),
                                         .output = node.output,
                                         .ttl = StateTtl(node, 0),
                                         .batch_size = node.settings.batch_size},
                                        json["finalAggGrouping"].AsInts(), std::move(accumulators),
                                        BundleSize(node));
  return planned;
}

Refusable<PlannedOperator> PlanGlobal(const PlanNode& node) {
  const Type local_input = Type::FromJson(node.json["localAggInputRowType"]);
  AggregateCalls calls = ReadCalls(node.json, local_input);
  calls.merges = true;
  // After an incremental phase, one of the calls may add up that phase's counts of rows.
  if (const Json& index = node.json["indexOfCountStar"]; !index.is_null()) {
    calls.options.counter = index.AsInt();
  }
  PlannedOperator planned = PlannedOperator::Keyed(1);
  Accumulators accumulators = PlanAggregates(node, calls, planned);
  planned.op = MakeGlobalAggregate(ReadOptions(node), std::move(accumulators), BundleSize(node));
  return planned;
}

}  // namespace

OperatorEntries GroupAggregateOperators() {
  return {
      MiniBatchAssignerEntry(),
      {"GroupAggregate",
       {"stream-exec-group-aggregate_1"},
       PlanGroupAggregate,
       "Every aggregate function, with `FILTER`, `DISTINCT` and retractions, and under "
       "mini-batch."},
      {"LocalGroupAggregate",
       {"stream-exec-local-group-aggregate_1"},
       PlanLocal,
       "The first phase under mini-batch, with every aggregate function."},
      {"IncrementalGroupAggregate",
       {"stream-exec-incremental-group-aggregate_1"},
       PlanIncremental,
       "The middle phase of the distinct split, with every aggregate function."},
      {"GlobalGroupAggregate",
       {"stream-exec-global-group-aggregate_1"},
       PlanGlobal,
       "The last phase under mini-batch, with every aggregate function."},
  };
}

}  // namespace millrace
