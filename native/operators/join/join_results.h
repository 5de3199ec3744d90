// Gathers a join's results as pairs of binary rows, and emits them in batches, without record
// timestamps. The rows must stay valid until Flush.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "operators/join/join_spec.h"
#include "operators/join/pair_decoder.h"
#include "operators/operator.h"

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

  void Flush(Output& out);

 private:
  const PairDecoder decoder_;
  Arena arena_;
  std::vector<RowKind> kinds_;
  std::array<std::vector<const char*>, 2> rows_;
  uint32_t size_ = 0;
};

}  // namespace millrace
