// The planners of the window operators that do not aggregate.
#include <memory>
#include <optional>
#include <utility>

#include "operators/join/window_join.h"
#include "operators/rank/window_ranking.h"
#include "operators/window/session_table_function.h"
#include "operators/window/window_table_function.h"
#include "plan/catalog.h"
#include "plan/join_specs.h"
#include "plan/ranking_specs.h"
#include "plan/windowing.h"

namespace millrace {
namespace {

PlannedOperator PlanSessionTableFunction(const PlanNode& node, const Slicing& windows) {
  PlannedOperator planned = PlannedOperator::Keyed(1);
  planned.op = MakeSessionTableFunction(
      {.input = node.inputs.at(0),
       .partition = node.json["windowing"]["window"]["partition_key_indices"].AsInts(),
       .windows = windows,
       .demand = node.demand,
       .batch_size = node.settings.batch_size});
  return planned;
}

Refusable<PlannedOperator> PlanWindowTableFunction(const PlanNode& node) {
  const Refusable<Slicing> read = PlanWindows(node);
  if (const auto* refusal = std::get_if<Refusal>(&read)) return *refusal;
  const auto& windows = std::get<Slicing>(read);
  if (HasSessions(node)) return PlanSessionTableFunction(node, windows);
  Demand demand = windows.is_event_time() ? Demand::OfField(windows.field) : Demand::Nullness();
  for (size_t field = 0; field < node.inputs.at(0).children.size(); ++field) {
    demand.Add(Demand::OfField(field, node.demand.field(field)));
  }
  PlannedOperator planned;
  planned.input_demands = {std::move(demand)};
  planned.op = std::make_unique<WindowTableFunction>(windows, node.settings.batch_size);
  return planned;
}

PlannedOperator PlannedInWindows(std::unique_ptr<Operator> op, const RankingSpec& spec) {
  PlannedOperator planned = Planned(std::move(op), spec);
  planned.keeps_watermark = true;
  return planned;
}

Refusable<PlannedOperator> PlanWindowRank(const PlanNode& node) {
  const RankingSpec spec = Unstamped(ReadRanking(node, node.json["partitionSpec"]["fields"]));
  const auto windows = PlanWindows(node);
  if (const auto* refusal = std::get_if<Refusal>(&windows)) return *refusal;
  const auto order = ReadOrder(node.json["sortSpec"], spec.row_type);
  if (const auto* refusal = std::get_if<Refusal>(&order)) return *refusal;
  const auto range = ReadRange(node.json["rankRange"], spec.row_type);
  if (const auto* refusal = std::get_if<Refusal>(&range)) return *refusal;
  return PlannedInWindows(
      MakeWindowTopN(spec, std::get<0>(windows), std::get<0>(order), std::get<0>(range)), spec);
}

Refusable<PlannedOperator> PlanWindowDeduplicate(const PlanNode& node) {
  const RankingSpec spec = Unstamped(ReadRanking(node, node.json["partitionKeys"]));
  const auto windows = PlanWindows(node);
  if (const auto* refusal = std::get_if<Refusal>(&windows)) return *refusal;
  return PlannedInWindows(
      MakeWindowDeduplicate(spec, std::get<0>(windows), node.json["orderKey"].AsInt(),
                            node.json["keepLastRow"].AsBool()),
      spec);
}

Refusable<PlannedOperator> PlanWindowJoin(const PlanNode& node) {
  const Json& left = node.json["leftWindowing"];
  const Json& right = node.json["rightWindowing"];
  return PlanAnyJoin(
      node, node.json["joinSpec"], [&](JoinSpec join, std::optional<Evaluator> condition) {
        const bool has_effects =
            condition && CallsUserFunction(node.json["joinSpec"]["nonEquiCondition"]);
        return MakeWindowJoin(
            {.join = std::move(join),
             .window_end_fields = {left["windowEnd"].AsInt(), right["windowEnd"].AsInt()},
             .zone = WindowZone(node, left["timeAttributeType"]),
             .condition_has_effects = has_effects},
            std::move(condition));
      });
}

}  // namespace

OperatorEntries WindowOperators() {
  return {
      {"WindowTableFunction",
       {"stream-exec-window-table-function_1"},
       PlanWindowTableFunction,
       "`TUMBLE`, `HOP`, `CUMULATE` and `SESSION`.",
       {&kWindowSize}},
      {"WindowRank",
       {"stream-exec-window-rank_1"},
       PlanWindowRank,
       "Top-N per window.",
       {&kWindowSize, &kSortKeyType, &kLastRank}},
      {"WindowDeduplicate",
       {"stream-exec-window-deduplicate_1"},
       PlanWindowDeduplicate,
       "The first and the last row per window.",
       {&kWindowSize}},
      {"WindowJoin",
       {"stream-exec-window-join_1"},
       PlanWindowJoin,
       "Inner, outer, semi and anti, with any condition."},
  };
}

}  // namespace millrace
