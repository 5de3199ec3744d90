#include "operators/match/measures.h"

#include <algorithm>
#include <memory>

namespace millrace {

void Measures::Flush(Output& out) {
  starts_.push_back(rows_.size());
  const size_t step = formula_.takes_one_match() ? 1 : batch_size_;
  for (size_t first = 0; first < committed_; first += step) {
    Emit(first, std::min(step, committed_ - first), out);
  }
  rows_.clear();
  starts_.clear();
  times_.clear();
  committed_ = 0;
}

void Measures::Emit(size_t first, size_t count, Output& out) {
  arena_.Reset();
  auto* matches = arena_.Allocate<MatchedRows>(count);
  for (size_t i = 0; i < count; ++i) {
    const size_t start = starts_[first + i];
    const auto rows = std::span(rows_).subspan(start, starts_[first + i + 1] - start);
    std::construct_at(matches + i, MatchedRows{rows, times_[first + i]});
  }
  const Evaluation result = formula_.Evaluate({matches, count}, out.host(), arena_);
  const Column timestamps{.values = &times_[first], .layout = Layout::kBits64};
  Batch batch = Batch::Of(result.columns, static_cast<uint32_t>(result.rows.size()));
  if (stamps_records_) batch.timestamps = &timestamps;
  out.Emit(batch);
  result.RethrowFailure();
}

}  // namespace millrace
