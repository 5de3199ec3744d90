#include "plan/plan_node.h"

#include <map>
#include <string_view>

#include "plan/aggregate_planners.h"
#include "plan/join_planner.h"
#include "plan/rank_planners.h"
#include "plan/stateless_planners.h"

namespace millrace {
namespace {

using Planner = Refusable<PlannedOperator> (*)(const PlanNode&);

// By the name and version that a compiled plan gives the node.
const std::map<std::string_view, Planner>& Planners() {
  static const std::map<std::string_view, Planner> kPlanners = {
      // Stateless.
      {"stream-exec-calc_1", PlanCalc},
      {"stream-exec-watermark-assigner_1", PlanWatermarkAssigner},
      {"sink-rowtime-inserter", PlanRowtimeInserter},
      {"sink-constraint-enforcer", PlanConstraintEnforcer},

      // Aggregation.
      {"stream-exec-group-aggregate_1", PlanGroupAggregate},
      {"stream-exec-window-aggregate_1", PlanWindowAggregate},
      {"stream-exec-local-window-aggregate_1", PlanLocalWindowAggregate},
      {"stream-exec-global-window-aggregate_1", PlanGlobalWindowAggregate},

      // Joins and ranking.
      {"stream-exec-join_1", PlanJoin},
      {"stream-exec-rank_1", PlanRank},
      {"stream-exec-limit_1", PlanRank},
      {"stream-exec-sort-limit_1", PlanRank},
      {"stream-exec-deduplicate_1", PlanDeduplicate},

  };
  return kPlanners;
}

bool HasStateTtl(const Json& node) {
  for (const Json& state : node["state"].items()) {
    if (!state["ttl"].AsString().starts_with("0 ")) return true;
  }
  return false;
}

bool HasMiniBatch(const Json& node) {
  if (node["state"].is_null()) return false;  // Windows and stateless operators do not bundle.
  const Json& enabled = node["configuration"]["table.exec.mini-batch.enabled"];
  return !enabled.is_null() && enabled.AsString() == "true";
}

}  // namespace

PlanNode PlanNode::Parse(std::string_view text) {
  const Json envelope = Json::Parse(text);
  PlanNode node;
  node.json = envelope["node"];
  for (const Json& type : envelope["inputTypes"].items()) {
    node.inputs.push_back(Type::FromJson(type));
  }
  node.output = Type::FromJson(node.json["outputType"]);
  node.demand = Demand::FromJson(envelope["demand"]);
  node.settings = Settings::FromJson(envelope["settings"]);
  return node;
}

Refusable<PlannedOperator> Plan(const PlanNode& node) {
  const auto planner = Planners().find(node.json["type"].AsString());
  if (planner == Planners().end()) return Refuse("there is no native operator for it");
  if (HasStateTtl(node.json)) return Refuse("state TTL is not supported");
  if (HasMiniBatch(node.json)) return Refuse("mini-batch is not supported");
  return planner->second(node);
}

}  // namespace millrace
