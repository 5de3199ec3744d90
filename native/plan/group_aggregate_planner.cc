// Flink counterpart: StreamExecGroupAggregate.
#include <utility>

#include "operators/aggregate/group_aggregate.h"
#include "operators/aggregate/jvm_group_aggregate.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"

namespace millrace {
namespace {

// An item of "keyedStates", which AggregateStates.java adds to the node.
OpaqueStateSpec ParseState(const Json& json) {
  OpaqueStateSpec state{.name = json["name"].AsString(),
                        .value = Type::FromJson(json["value"]),
                        .summary = json["summary"].AsString()};
  if (json["kind"].AsString() == "LIST") state.kind = FlinkStateKind::kList;
  if (json["kind"].AsString() == "MAP") {
    state.kind = FlinkStateKind::kMap;
    state.map_key = Type::FromJson(json["mapKey"]);
  }
  return state;
}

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
  std::vector<OpaqueStateSpec> states;
  for (const Json& state : node["keyedStates"].items()) states.push_back(ParseState(state));
  result.input_demands = {std::move(demand)};
  result.op = MakeJvmGroupAggregate(std::move(options), std::move(states));
  return result;
}

Refusable<PlannedOperator> PlanGroupAggregate(const PlanNode& node) {
  GroupAggregateOptions options{.input = node.inputs.at(0),
                                .grouping = node.json["grouping"].AsInts(),
                                .output = node.output,
                                .demand = node.demand,
                                .retracts = node.json["needRetraction"].AsBool(),
                                .emits_update_before = node.json["generateUpdateBefore"].AsBool(),
                                .ttl = StateTtl(node, 0),
                                .batch_size = node.settings.batch_size};
  std::vector<bool> retracting;
  for (const Json& flag : node.json["aggCallNeedRetractions"].items()) {
    retracting.push_back(flag.AsBool());
  }
  Refusable<Accumulators> kernels =
      PlanAccumulators(node.json["aggCalls"], options.input, retracting, options.retracts);

  PlannedOperator result;
  if (auto* accumulators = std::get_if<Accumulators>(&kernels)) {
    result.input_demands = {AggregationDemand(*accumulators, options.grouping)};
    result.op = MakeGroupAggregate(std::move(options), std::move(*accumulators));
  } else {
    result = PlanInJvm(node.json, std::move(options));
  }
  result.keyed = true;
  result.worth_row_edges = true;
  return result;
}

}  // namespace

OperatorEntries GroupAggregateOperators() {
  return {
      {"GroupAggregate",
       {"stream-exec-group-aggregate_1"},
       PlanGroupAggregate,
       "Every aggregate function, with `FILTER`, `DISTINCT` and retractions."},
  };
}

}  // namespace millrace
