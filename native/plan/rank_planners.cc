#include "plan/rank_planners.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "operators/rank/buffered_top_n.h"
#include "operators/rank/deduplicate.h"
#include "operators/rank/retractable_top_n.h"
#include "operators/rank/top_n.h"

namespace millrace {
namespace {

bool IsTrue(const Json& flag) { return !flag.is_null() && flag.AsBool(); }

// The output starts with the input's fields.
bool IsTimeAttribute(const PlanNode& node, size_t field, std::string_view kind) {
  const Json& actual = node.json["outputType"]["children"].items()[field]["kind"];
  return !actual.is_null() && actual.AsString() == kind;
}

RankingSpec ReadRanking(const PlanNode& node, const Json& partition) {
  return {.row_type = node.inputs.at(0),
          .partition = partition.AsInts(),
          .emits_rank = IsTrue(node.json["outputRowNumber"]),
          .emits_update_before = node.json["generateUpdateBefore"].AsBool(),
          .demand = node.demand,
          .batch_size = node.settings.batch_size,
          .ttl = StateTtl(node)};
}

PlannedOperator Planned(std::unique_ptr<Operator> op, const RankingSpec& spec) {
  PlannedOperator planned;
  planned.op = std::move(op);
  planned.input_demands = {Demand::Everything()};
  planned.keyed = true;
  planned.forwards_rows = !spec.emits_rank;
  planned.worth_row_edges = true;
  return planned;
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

  std::vector<SortField> order;
  for (const Json& field : node.json["orderBy"]["fields"].items()) {
    order.push_back(
        {field["index"].AsInt(), field["isAscending"].AsBool(), field["nullIsLast"].AsBool()});
    const Type& type = spec.row_type.children.at(order.back().index);
    if (!IsSortable(type)) return Refuse("ordering by " + type.ToString() + " is not supported");
  }

  const Json& strategy = node.json["rankStrategy"];
  const std::string& name = strategy["type"].AsString();
  if (name == "Retract") return Planned(MakeRetractableTopN(spec, order, range), spec);
  if (name != "AppendFast" && name != "UpdateFast") {
    return Refuse("the strategy " + name + " is not supported");
  }
  if (name == "AppendFast" && order.size() == 1 && order[0].ascending &&
      IsTimeAttribute(node, order[0].index, "PROCTIME")) {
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
      if (!IsTimeAttribute(node, field, "ROWTIME")) continue;
      spec.rowtime_field = static_cast<int>(field);
      break;
    }
    if (!spec.rowtime_field) return Refuse("no field is marked as the rowtime");
  }
  return Planned(MakeDeduplicate(ranking, spec), ranking);
}

}  // namespace millrace
