// Flink counterparts: StreamExecWindowAggregate, and its Local and Global siblings.
#include <string>
#include <utility>

#include "operators/aggregate/window_aggregate.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"
#include "plan/windowing.h"

namespace millrace {
namespace {

constexpr std::string_view kLocalNode = "stream-exec-local-window-aggregate_1";
constexpr std::string_view kGlobalNode = "stream-exec-global-window-aggregate_1";

enum class Phase : uint8_t { kOnly, kLocal, kGlobal };

Refusable<PlannedOperator> PlanPhase(const PlanNode& node, Phase phase) {
  const Refusable<Slicing> planned_slicing = PlanSlicing(node);
  if (const auto* refusal = std::get_if<Refusal>(&planned_slicing)) return *refusal;
  const auto& slicing = std::get<Slicing>(planned_slicing);
  const Json& retracts = node.json["needRetraction"];
  WindowAggregateOptions options{.input = node.inputs.at(0),
                                 .grouping = node.json["grouping"].AsInts(),
                                 .slicing = slicing,
                                 .properties = ReadWindowProperties(node),
                                 .retracts = !retracts.is_null() && retracts.AsBool(),
                                 .batch_size = node.settings.batch_size};

  const Json& calls = node.json["aggCalls"];
  const Type input =
      phase == Phase::kGlobal ? Type::FromJson(node.json["localAggInputRowType"]) : options.input;
  PlannedOperator result;
  Accumulators accumulators = PlanAggregates(
      node,
      {.calls = calls,
       .input = input,
       .retracting = std::vector<bool>(calls.items().size(), options.retracts),
       .options = {.count_rows = options.retracts || slicing.shape == Slicing::Shape::kHop},
       .merges = phase != Phase::kOnly || slicing.shares_slices()},
      result);

  Demand demand = phase == Phase::kGlobal ? Demand::Everything()
                                          : AggregationDemand(accumulators, options.grouping);
  if (slicing.is_event_time()) demand.Add(Demand::OfField(slicing.field));
  const auto make = phase == Phase::kOnly    ? MakeWindowAggregate
                    : phase == Phase::kLocal ? MakeLocalWindowAggregate
                                             : MakeGlobalWindowAggregate;
  result.op = make(std::move(options), std::move(accumulators));
  result.input_demands = {demand};
  result.keyed = result.keeps_watermark = phase != Phase::kLocal;
  result.worth_row_edges = true;
  return result;
}

Refusable<PlannedOperator> PlanWindowAggregate(const PlanNode& node) {
  const std::string& type = node.json["type"].AsString();
  return PlanPhase(node, type == kLocalNode    ? Phase::kLocal
                         : type == kGlobalNode ? Phase::kGlobal
                                               : Phase::kOnly);
}

}  // namespace

OperatorEntries WindowAggregateOperators() {
  return {
      {"WindowAggregate, LocalWindowAggregate and GlobalWindowAggregate",
       {"stream-exec-window-aggregate_1", kLocalNode, kGlobalNode},
       PlanWindowAggregate,
       "`TUMBLE`, `HOP` and `CUMULATE`, with offsets, by either time.",
       {&kSession, &kWindowSize}},
  };
}

}  // namespace millrace
