#include "operators/rank/ranked_rows.h"

#include <utility>

#include "operators/rank/rank_mirrors.h"

namespace millrace {

TableSchema RankedRowsSchema(std::string name, const Type& key, const Type& row_type,
                             const std::vector<SortField>& order) {
  const Mirror mirror = RankedRowsMirror(row_type, order);
  Type rows = Type::Of(TypeId::kArray);
  rows.children = {row_type};
  return {.name = std::move(name),
          .kind = FlinkStateKind::kMap,
          .key = key,
          .map_key = mirror.map_key.type,
          .value = rows,
          .encoding = "rows by rank",
          .mirror = mirror};
}

uint32_t SearchRanked(const SortOrder& order, std::string_view row, const ListTable& table,
                      const KeyEntry* list, uint32_t high, int limit) {
  for (uint32_t low = 0; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (order.Compare(row.data(), table.At(list, middle).data()) < limit) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return high;
}

}  // namespace millrace
