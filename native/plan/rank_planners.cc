#include "plan/rank_planners.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "operators/rank/buffered_top_n.h"
#include "operators/rank/changelog_normalize.h"
#include "operators/rank/deduplicate.h"
#include "operators/rank/retractable_top_n.h"
#include "operators/rank/temporal_sort.h"
#include "operators/rank/top_n.h"
#include "operators/rank/upsert_materializer.h"
#include "operators/rank/window_ranking.h"
#include "plan/windowing.h"

namespace millrace {
namespace {

bool IsTrue(const Json& flag) { return !flag.is_null() && flag.AsBool(); }

RankingSpec ReadRanking(const PlanNode& node, const Json& partition) {
  return {.row_type = node.inputs.at(0),
          .partition = partition.AsInts(),
          .emits_rank = IsTrue(node.json["outputRowNumber"]),
          .emits_update_before = IsTrue(node.json["generateUpdateBefore"]),
          .demand = node.demand,
          .batch_size = node.settings.batch_size,
          .ttl = StateTtl(node)};
}

PlannedOperator Planned(std::unique_ptr<Operator> op, const RankingSpec& spec) {
  PlannedOperator planned = PlannedOperator::Keyed(1);
  planned.op = std::move(op);
  planned.forwards_rows = !spec.emits_rank;
  return planned;
}

PlannedOperator PlannedInWindows(std::unique_ptr<Operator> op, const RankingSpec& spec) {
  PlannedOperator planned = Planned(std::move(op), spec);
  planned.keeps_watermark = true;
  return planned;
}

// For an operator whose records have no timestamps.
RankingSpec Unstamped(RankingSpec spec) {
  spec.stamps_records = false;
  return spec;
}

Refusable<std::vector<SortField>> ReadOrder(const Json& sort, const Type& row_type) {
  std::vector<SortField> order;
  for (const Json& field : sort["fields"].items()) {
    order.push_back(
        {field["index"].AsInt(), field["isAscending"].AsBool(), field["nullIsLast"].AsBool()});
    const Type& type = row_type.children.at(order.back().index);
    if (!IsSortable(type)) return Refuse("ordering by " + type.ToString() + " is not supported");
  }
  return order;
}

// What is refused here makes Flink fail too, with its own message.
Refusable<RankRange> ReadRange(const Json& range, const Type& input) {
  const std::string& type = range["type"].AsString();
  if (type == "Constant") {
    if (range["end"].AsInt64() < 1) return Refuse("the last rank is below 1");
    return RankRange{.start = range["start"].AsInt64(), .end = range["end"].AsInt64()};
  }
  if (type != "Variable") return Refuse("there is no last rank");
  const int field = range["endIndex"].AsInt();
  const Type& end = input.children.at(field);
  if (end.id != TypeId::kSmallInt && end.id != TypeId::kInt && end.id != TypeId::kBigInt) {
    return Refuse("a last rank of type " + end.ToString() + " is not supported");
  }
  return RankRange{.end_field = field};
}

}  // namespace

Refusable<PlannedOperator> PlanRank(const PlanNode& node) {
  const Json& function = node.json["rankType"];
  if (!function.is_null() && function.AsString() != "ROW_NUMBER") {
    return Refuse("the rank function " + function.AsString() + " is not supported");
  }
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
  if (name != "AppendFast" && name != "UpdateFast") {
    return Refuse("the strategy " + name + " is not supported");
  }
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

Refusable<PlannedOperator> PlanDeduplicate(const PlanNode& node) {
  const RankingSpec ranking = ReadRanking(node, node.json["uniqueKeys"]);
  const Json& emits_insert =
      node.json["configuration"]["table.exec.deduplicate.insert-update-after-sensitive-enabled"];
  DeduplicateSpec spec{.keeps_last = node.json["keepLastRow"].AsBool(),
                       .emits_only_insertions = IsTrue(node.json["outputInsertOnly"]),
                       .emits_insert = emits_insert.is_null() || emits_insert.AsString() == "true"};
  if (node.json["isRowtime"].AsBool()) {
    for (size_t field = 0; field < ranking.row_type.children.size(); ++field) {
      if (!node.IsTimeAttribute(field, TimeAttribute::kRowtime)) continue;
      spec.rowtime_field = static_cast<int>(field);
      break;
    }
    if (!spec.rowtime_field) return Refuse("no field is marked as the rowtime");
  }
  return Planned(MakeDeduplicate(ranking, spec), ranking);
}

Refusable<PlannedOperator> PlanWindowRank(const PlanNode& node) {
  const RankingSpec spec = Unstamped(ReadRanking(node, node.json["partitionSpec"]["fields"]));
  const auto windows = PlanWindows(node.json["windowing"], node.settings);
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
  const auto windows = PlanWindows(node.json["windowing"], node.settings);
  if (const auto* refusal = std::get_if<Refusal>(&windows)) return *refusal;
  return PlannedInWindows(
      MakeWindowDeduplicate(spec, std::get<0>(windows), node.json["orderKey"].AsInt(),
                            node.json["keepLastRow"].AsBool()),
      spec);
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

Refusable<PlannedOperator> PlanChangelogNormalize(const PlanNode& node) {
  const RankingSpec spec = ReadRanking(node, node.json["uniqueKeys"]);
  std::vector<JvmCall> jvm_calls;
  std::optional<NormalizeFilter> filter;
  if (const Json& condition = node.json["filterCondition"]; !condition.is_null()) {
    filter = {Evaluator::OfCondition(condition, spec.row_type, node.settings, jvm_calls),
              CallsUserFunction(condition)};
  }
  PlannedOperator planned = Planned(MakeChangelogNormalize(spec, std::move(filter)), spec);
  planned.jvm_calls = std::move(jvm_calls);
  return planned;
}

Refusable<PlannedOperator> PlanUpsertMaterializer(const PlanNode& node) {
  RankingSpec spec = Unstamped(ReadRanking(node, node.json["primaryKey"]));
  spec.ttl = node.json["ttlMillis"].AsInt64();
  if (node.json["storedFieldCount"].AsInt64() != std::ssize(spec.row_type.children)) {
    return Refuse("a sink with metadata columns is not supported");
  }
  std::vector<SortField> fields;
  for (const int field : node.json["upsertKey"].AsInts()) {
    fields.push_back({field});
    // To Flink's equaliser a NaN equals nothing, and to a sort order everything.
    const Type& type = spec.row_type.children.at(field);
    if (!IsSortable(type) || SortOrder(spec.row_type, {{field}}).has_floats()) {
      return Refuse("an upsert key of type " + type.ToString() + " is not supported");
    }
  }
  std::optional<SortOrder> upsert_key;
  if (!fields.empty()) upsert_key.emplace(spec.row_type, fields);
  return Planned(MakeUpsertMaterializer(spec, std::move(upsert_key)), spec);
}

}  // namespace millrace
