// Flink counterpart: StreamExecGroupAggregate.
#include <utility>

#include "operators/aggregate/group_aggregate.h"
#include "plan/aggregate_calls.h"
#include "plan/aggregate_planners.h"

namespace millrace {

Refusable<PlannedOperator> PlanGroupAggregate(const PlanNode& node) {
  if (StateTtl(node) != 0) return Refuse("state TTL is not supported");
  GroupAggregateOptions options{.input = node.inputs.at(0),
                                .grouping = node.json["grouping"].AsInts(),
                                .output = node.output,
                                .demand = node.demand,
                                .retracts = node.json["needRetraction"].AsBool(),
                                .emits_update_before = node.json["generateUpdateBefore"].AsBool(),
                                .batch_size = node.settings.batch_size};
  std::vector<bool> retracting;
  for (const Json& flag : node.json["aggCallNeedRetractions"].items()) {
    retracting.push_back(flag.AsBool());
  }
  Refusable<Accumulators> planned =
      PlanAccumulators(node.json["aggCalls"], options.input, retracting, options.retracts);
  if (const auto* refusal = std::get_if<Refusal>(&planned)) return *refusal;
  auto& accumulators = std::get<Accumulators>(planned);

  PlannedOperator result;
  result.input_demands = {AggregationDemand(accumulators, options.grouping)};
  result.op = MakeGroupAggregate(std::move(options), std::move(accumulators));
  result.keyed = true;
  result.worth_row_edges = true;
  return result;
}

}  // namespace millrace
