// Brings together the rows of a batch that go to the same partition of a table.
#pragma once

#include <cstdint>
#include <span>

#include "core/arena.h"
#include "core/column.h"

namespace millrace {

struct PartitionGroups {
  // Every row once. Groups follow the order of their first rows, and keep the order of their own.
  Selection rows;
  std::span<const uint32_t> ends;  // Of each group in `rows`.
};

// Rows are in one group if all their `keys` have the same bytes. Requires: no key is a ROW.
PartitionGroups GroupByPartition(std::span<const Column> keys, uint32_t size, Arena& arena);

}  // namespace millrace
