// The batch that a decoder is filling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/demand.h"
#include "core/type.h"
#include "formats/column_builder.h"

namespace millrace {

class DecodedRows {
 public:
  // `row_type` must outlive this. Requires: 0 < capacity <= kMaxBatchRows.
  DecodedRows(const Type& row_type, const Demand& demand, uint32_t capacity);

  // Of the whole row. Its parts are the batch's columns.
  ColumnBuilder& root() { return root_; }
  // For bytes that do not lie in the message. It is reset with the batch.
  Arena& arena() { return arena_; }

  uint32_t size() const { return size_; }
  uint32_t capacity() const { return static_cast<uint32_t>(kinds_.size()); }

  // Whether the batch should end here. Never if it has no row.
  bool IsFull(uint32_t batch_size) const {
    return size_ >= batch_size || (size_ > 0 && memory_.collection_bytes >= kEnoughCollectionBytes);
  }

  // The position of a new row of NULLs, or nothing if there is no room.
  std::optional<uint32_t> Add(RowKind kind = RowKind::kInsert) {
    if (size_ == capacity()) [[unlikely]] {
      overflowed_ = true;
      return std::nullopt;
    }
    kinds_[size_] = kind;
    return size_++;
  }
  void SetKind(uint32_t row, RowKind kind) { kinds_[row] = kind; }
  // Whether Add has found no room since the last Reset.
  bool overflowed() const { return overflowed_; }

  // Drops the rows from `size` on.
  void Truncate(uint32_t size);
  void Reset();

  // Valid until the rows change.
  Batch Finish();

 private:
  static constexpr size_t kEnoughCollectionBytes = size_t{8} << 20;

  ColumnBuilder::Memory memory_;
  Arena arena_;
  ColumnBuilder root_;
  std::vector<RowKind> kinds_;
  uint32_t size_ = 0;
  bool overflowed_ = false;
};

}  // namespace millrace
