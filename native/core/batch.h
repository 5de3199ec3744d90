// Consecutive changes of a stream, as columns.
//
// A batch is borrowed. All that it points to, strings included, is valid only until the call that
// received it returns, and the receiver writes none of it. So a producer may point into its input,
// its arena or its stored rows, no batch is counted or freed, and whoever keeps a value copies it.
#pragma once

#include <cstdint>
#include <span>

#include "core/arena.h"
#include "core/column.h"

namespace millrace {

// The values are those of Flink's RowKind.
enum class RowKind : uint8_t { kInsert, kUpdateBefore, kUpdateAfter, kDelete };

constexpr bool IsAccumulate(RowKind kind) {
  return kind == RowKind::kInsert || kind == RowKind::kUpdateAfter;
}

struct Batch {
  // Insertions without record timestamps.
  static Batch Of(std::span<const Column> columns, uint32_t size) {
    return {.columns = columns.data(),
            .column_count = static_cast<uint32_t>(columns.size()),
            .size = size};
  }

  std::span<const Column> fields() const { return {columns, column_count}; }
  RowKind kind(uint32_t row) const { return kinds == nullptr ? RowKind::kInsert : kinds[row]; }

  // The columns at the given positions.
  std::span<const Column> Project(std::span<const int> positions, Arena& arena) const;
  Batch Slice(uint32_t first, uint32_t count, Arena& arena) const;
  Batch Gather(Selection rows, Arena& arena) const;

  const Column* columns = nullptr;
  const RowKind* kinds = nullptr;  // Or nullptr: all are insertions.
  // The timestamps of Flink's StreamRecords: a BIGINT column, NULL where a record has none; or
  // nullptr if none has one.
  const Column* timestamps = nullptr;
  uint32_t column_count = 0;
  uint32_t size = 0;  // At most kMaxBatchRows.
};

// The kinds or record timestamps of the given rows, for the members of another batch.
const RowKind* GatherKinds(const Batch& batch, Selection rows, Arena& arena);
const Column* GatherTimestamps(const Batch& batch, Selection rows, Arena& arena);

}  // namespace millrace
