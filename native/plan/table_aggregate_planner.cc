// Flink counterpart: StreamExecGroupTableAggregate, as TableAggregateNodes.java describes it.
#include <utility>

#include "operators/aggregate/jvm_group_aggregate.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"

namespace millrace {
namespace {

Refusable<PlannedOperator> PlanTableAggregate(const PlanNode& node) {
  PlannedOperator planned = PlannedOperator::Keyed(1);
  planned.jvm_aggregates = {DescribeCall(ItemOf(node.json["aggCalls"], 0), node.inputs.at(0))};
  planned.op = MakeJvmGroupAggregate({.input = node.inputs.at(0),
                                      .grouping = node.json["grouping"].AsInts(),
                                      .output = node.output,
                                      .demand = node.demand,
                                      .ttl = node.json["retentionMillis"].AsInt64(),
                                      .batch_size = node.settings.batch_size},
                                     ParseStates(node.json["aggregates"]["states"]));
  return planned;
}

}  // namespace

OperatorEntries TableAggregateOperators() {
  return {{"GroupTableAggregate",
           {"stream-exec-group-table-aggregate"},
           PlanTableAggregate,
           "The Table API's `flatAggregate`. The function runs in the JVM, over native state."}};
}

}  // namespace millrace
