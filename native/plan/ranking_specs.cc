#include "plan/ranking_specs.h"

#include <string>
#include <utility>

#include "core/errors.h"

namespace millrace {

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
    if (!IsSortable(type)) return Refuse(kSortKeyType, type.ToString());
  }
  return order;
}

Refusable<RankRange> ReadRange(const Json& range, const Type& input) {
  const std::string& type = range["type"].AsString();
  if (type == "Constant") {
    if (range["end"].AsInt64() < 1) return Refuse(kLastRank, "is below 1");
    return RankRange{.start = range["start"].AsInt64(), .end = range["end"].AsInt64()};
  }
  MILLRACE_CHECK(type == "Variable", "Flink needs a last rank");
  const int field = range["endIndex"].AsInt();
  const Type& end = input.children.at(field);
  if (end.id != TypeId::kSmallInt && end.id != TypeId::kInt && end.id != TypeId::kBigInt) {
    return Refuse(kLastRank, "has the type " + end.ToString());
  }
  return RankRange{.end_field = field};
}

}  // namespace millrace
