// Collects decided matches, and emits a row for each, a batch at a time.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "operators/match/formula.h"
#include "operators/operator.h"

namespace millrace {

class Measures {
 public:
  // `formula` gives the partition's fields too.
  Measures(Formula formula, bool stamps_records, uint32_t batch_size)
      : formula_(std::move(formula)), stamps_records_(stamps_records), batch_size_(batch_size) {}

  // Begins a match, whose rows the caller appends to the result. They must stay valid until Flush.
  std::vector<MatchedRow>& Stage(int64_t time) {
    starts_.push_back(rows_.size());
    times_.push_back(time);
    return rows_;
  }
  // Only what is committed is ever emitted.
  void Commit() { committed_ = times_.size(); }

  bool is_full() const { return committed_ >= batch_size_ || rows_.size() >= kMostRows; }
  void Flush(Output& out);

 private:
  static constexpr size_t kMostRows = size_t{1} << 16;

  void Emit(size_t first, size_t count, Output& out);

  Formula formula_;
  const bool stamps_records_;
  const uint32_t batch_size_;
  std::vector<MatchedRow> rows_;
  std::vector<size_t> starts_;
  std::vector<int64_t> times_;
  size_t committed_ = 0;
  Arena arena_;
};

}  // namespace millrace
