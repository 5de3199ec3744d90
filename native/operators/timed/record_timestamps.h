// The record timestamps of a batch that is built row by row.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/batch.h"

namespace millrace {

inline std::optional<int64_t> TimestampOf(const Batch& batch, uint32_t row) {
  if (batch.timestamps == nullptr || batch.timestamps->IsNull(row)) return std::nullopt;
  return batch.timestamps->data<int64_t>()[row];
}

class RecordTimestamps {
 public:
  explicit RecordTimestamps(uint32_t capacity) : times_(capacity), nulls_(capacity) {}

  void Set(uint32_t row, std::optional<int64_t> time) {
    times_[row] = time.value_or(0);
    nulls_[row] = time ? 0 : 1;
    has_any_ |= time.has_value();
  }

  // For Batch::timestamps, and valid until the next Set. Requires: all rows were set, or none.
  const Column* Take(uint32_t size) {
    if (!std::exchange(has_any_, false)) return nullptr;
    column_ = {.values = times_.data(),
               .nulls = NullsIfAny(nulls_.data(), size),
               .layout = Layout::kBits64};
    return &column_;
  }

 private:
  std::vector<int64_t> times_;
  std::vector<uint8_t> nulls_;
  bool has_any_ = false;
  Column column_;
};

}  // namespace millrace
