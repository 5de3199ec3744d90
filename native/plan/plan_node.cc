#include "plan/plan_node.h"

#include <algorithm>
#include <map>
#include <set>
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
      {"stream-exec-window-join_1", PlanWindowJoin},
      {"stream-exec-rank_1", PlanRank},
      {"stream-exec-limit_1", PlanRank},
      {"stream-exec-sort-limit_1", PlanRank},
      {"stream-exec-deduplicate_1", PlanDeduplicate},

  };
  return kPlanners;
}

// Whether Flink applies state TTL and mini-batch to the node. Older compiled plans have no
// "state" member.
bool HasTableState(const Json& node) {
  static const std::set<std::string_view> kOlder = {
      "stream-exec-group-aggregate_1", "stream-exec-join_1",       "stream-exec-rank_1",
      "stream-exec-limit_1",           "stream-exec-sort-limit_1", "stream-exec-deduplicate_1"};
  return !node["state"].is_null() || kOlder.contains(node["type"].AsString());
}

bool IsPositive(const Json& duration) {
  return !duration.is_null() && duration.AsString().find_first_of("123456789") != std::string::npos;
}

bool HasStateTtl(const Json& node) {
  if (node["state"].is_null()) return IsPositive(node["configuration"]["table.exec.state.ttl"]);
  return std::ranges::any_of(node["state"].items(),
                             [](const Json& state) { return IsPositive(state["ttl"]); });
}

bool HasMiniBatch(const Json& node) {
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
  if (HasTableState(node.json)) {
    if (HasStateTtl(node.json)) return Refuse("state TTL is not supported");
    if (HasMiniBatch(node.json)) return Refuse("mini-batch is not supported");
  }
  return planner->second(node);
}

}  // namespace millrace
