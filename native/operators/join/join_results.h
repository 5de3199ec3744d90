// Gathers a join's results as pairs of binary rows, and emits them in batches. The rows must stay
// valid until Flush.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "operators/join/join_spec.h"
#include "operators/join/pair_decoder.h"
#include "operators/operator.h"
#include "operators/timed/record_timestamps.h"

namespace millrace {

class JoinResults {
 public:
  explicit JoinResults(const JoinSpec& spec);

  // `row` is of input `side`, and `other_row` of the other. A null pointer gives a side of NULLs.
  void Add(RowKind kind, int side, const char* row, const char* other_row, Output& out) {
    kinds_[size_] = kind;
    rows_[side][size_] = row;
    rows_[1 - side][size_] = other_row;
    if (++size_ == kinds_.size()) Flush(out);
  }

  // An insertion whose record may have a timestamp. Requires: the join makes no other call to Add.
  void AddStamped(std::optional<int64_t> timestamp, int side, const char* row,
                  const char* other_row, Output& out) {
    timestamps_.Set(size_, timestamp);
    Add(RowKind::kInsert, side, row, other_row, out);
  }

  void Flush(Output& out);

 private:
  const PairDecoder decoder_;
  Arena arena_;
  std::vector<RowKind> kinds_;
  std::array<std::vector<const char*>, 2> rows_;
  RecordTimestamps timestamps_;
  uint32_t size_ = 0;
};

}  // namespace millrace
