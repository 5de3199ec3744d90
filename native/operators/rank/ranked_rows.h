// A list table whose lists are in the order of their rows' ranks: by sort key, then by arrival.
// Flink counterpart: a MapState from a sort key to the list of rows that have it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "operators/rank/sort_order.h"
#include "state/state_registry.h"

namespace millrace {

TableSchema RankedRowsSchema(std::string name, const Type& key, const Type& row_type,
                             const std::vector<SortField>& order);

// The first position before `high` for which comparing `row` with the row there gives less than
// `limit`, or `high`. So with 0 it is after the rows that tie, and with 1 before them.
uint32_t SearchRanked(const SortOrder& order, std::string_view row, const ListTable& table,
                      const KeyEntry* list, uint32_t high, int limit);

}  // namespace millrace
