// Copies of input rows with their slices, kept in order until a flush and never part of a snapshot.
// Flink counterpart: RecordsWindowBuffer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/batch.h"
#include "core/row_codec.h"
#include "operators/window/slice_buffer.h"

namespace millrace {

class HeldRows {
 public:
  explicit HeldRows(Type row_type) : row_type_(std::move(row_type)) {}

  void Add(const Batch& batch, std::span<const int64_t> slices, Arena& scratch) {
    const auto rows = EncodeRows(row_type_, batch.fields(), batch.size, RowForm::kStored, scratch);
    for (uint32_t row = 0; row < batch.size; ++row) {
      rows_.push_back(memory_.Copy(rows[row]).data());
      kinds_.push_back(batch.kind(row));
      bytes_ += rows[row].size();
    }
    slices_.insert(slices_.end(), slices.begin(), slices.end());
  }

  // Calls `consume(batch, slices)` with all rows, at most `limit` at a time, and forgets them.
  // Resets `arena` before each call.
  template <typename Consume>
  void Drain(size_t limit, Arena& arena, Consume consume) {
    for (size_t first = 0; first < rows_.size(); first += limit) {
      arena.Reset();
      const auto size = static_cast<uint32_t>(std::min(limit, rows_.size() - first));
      Batch batch = Batch::Of(
          DecodeRows(row_type_, {&rows_[first], size}, Demand::Everything(), arena), size);
      batch.kinds = &kinds_[first];
      consume(batch, std::span<const int64_t>(&slices_[first], size));
    }
    rows_.clear();
    kinds_.clear();
    slices_.clear();
    memory_.Reset();
    bytes_ = 0;
  }

  bool is_full() const { return bytes_ >= kWindowBufferBytes; }

 private:
  const Type row_type_;
  Arena memory_;
  size_t bytes_ = 0;
  std::vector<const char*> rows_;
  std::vector<RowKind> kinds_;
  std::vector<int64_t> slices_;
};

}  // namespace millrace
