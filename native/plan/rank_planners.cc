// The planners of Top-N and of sorting.
#include <string>

#include "core/errors.h"
#include "operators/rank/buffered_top_n.h"
#include "operators/rank/full_sort.h"
#include "operators/rank/retractable_top_n.h"
#include "operators/rank/temporal_sort.h"
#include "operators/rank/top_n.h"
#include "plan/catalog.h"
#include "plan/ranking_specs.h"

namespace millrace {
namespace {

// Flink has refused every function but ROW_NUMBER.
Refusable<PlannedOperator> PlanRank(const PlanNode& node) {
  const RankingSpec spec = ReadRanking(node, node.json["partition"]["fields"]);
  const Refusable<RankRange> read_range = ReadRange(node.json["rankRange"], spec.row_type);
  if (const auto* refusal = std::get_if<Refusal>(&read_range)) return *refusal;
  const auto& range = std::get<RankRange>(read_range);

  const auto read_order = ReadOrder(node.json["orderBy"], spec.row_type);
  if (const auto* refusal = std::get_if<Refusal>(&read_order)) return *refusal;
  const auto& order = std::get<std::vector<SortField>>(read_order);

  const Json& strategy = node.json["rankStrategy"];
  const std::string& name = strategy["type"].AsString();
  if (name == "Retract") return Planned(MakeRetractableTopN(spec, order, range), spec);
  MILLRACE_CHECK(name == "AppendFast" || name == "UpdateFast", "Flink cannot run " + name);
  if (name == "AppendFast" && order.size() == 1 && order[0].ascending &&
      node.IsTimeAttribute(order[0].index, TimeAttribute::kProctime)) {
    return Planned(MakeFirstN(spec, range), spec);
  }
  if (!range.end_field && range.start == 1 && range.end == 1) {
    return Planned(MakeTop1(spec, order), spec);
  }
  if (name == "UpdateFast") {
    return Planned(MakeUpdatableTopN(spec, order, range, strategy["primaryKeys"].AsInts()), spec);
  }
  if (spec.ttl != 0) return Planned(MakeExpiringTopN(spec, order, range), spec);
  return Planned(MakeAppendOnlyTopN(spec, order, range), spec);
}

Refusable<PlannedOperator> PlanTemporalSort(const PlanNode& node) {
  const RankingSpec spec = Unstamped(ReadRanking(node, Json()));
  const auto read = ReadOrder(node.json["orderBy"], spec.row_type);
  if (const auto* refusal = std::get_if<Refusal>(&read)) return *refusal;
  const int time = std::get<0>(read).at(0).index;
  const std::vector<SortField> order(std::get<0>(read).begin() + 1, std::get<0>(read).end());
  return Planned(node.IsTimeAttribute(time, TimeAttribute::kRowtime)
                     ? MakeRowtimeSort(spec, time, order)
                     : MakeProctimeSort(spec, order),
                 spec);
}

Refusable<PlannedOperator> PlanSort(const PlanNode& node) {
  const RankingSpec spec = ReadRanking(node, Json());
  const auto order = ReadOrder(node.json["orderBy"], spec.row_type);
  if (const auto* refusal = std::get_if<Refusal>(&order)) return *refusal;
  PlannedOperator planned = Planned(MakeFullSort(spec, std::get<0>(order)), spec);
  planned.keyed = false;
  return planned;
}

}  // namespace

OperatorEntries RankOperators() {
  return {
      {"Rank, Limit and SortLimit",
       {"stream-exec-rank_1", "stream-exec-limit_1", "stream-exec-sort-limit_1"},
       PlanRank,
       "Top-N over insertions, upserts and retractions, with offsets and variable bounds.",
       {&kSortKeyType, &kLastRank}},
      {"TemporalSort",
       {"stream-exec-temporal-sort_1"},
       PlanTemporalSort,
       "`ORDER BY` either time attribute, and further fields.",
       {&kSortKeyType}},
      {"Sort",
       {"stream-exec-sort_1"},
       PlanSort,
       "`ORDER BY` any fields without a limit, where Flink allows it. As in Flink, the rows stay "
       "in "
       "memory until the input ends.",
       {&kSortKeyType}},
  };
}

}  // namespace millrace
