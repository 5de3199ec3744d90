// Gives each record its row's event time, for a MATCH_RECOGNIZE.
// Flink counterpart: StreamRecordTimestampInserter. Unlike a sink's, it always gets binary rows,
// which hold 0 for a NULL.
#pragma once

#include <cstdint>
#include <vector>

#include "operators/operator.h"

namespace millrace {

class MatchTimestamps final : public Operator {
 public:
  explicit MatchTimestamps(int rowtime_field) : rowtime_field_(rowtime_field) {}

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    const Column& rowtime = batch.columns[rowtime_field_];
    times_.resize(batch.size);
    for (uint32_t row = 0; row < batch.size; ++row) {
      times_[row] = rowtime.IsNull(row) ? 0 : rowtime.data<int64_t>()[row];
    }
    const Column timestamps{.values = times_.data(), .layout = Layout::kBits64};
    Batch stamped = batch;
    stamped.timestamps = &timestamps;
    out.Emit(stamped);
  }

 private:
  const int rowtime_field_;
  std::vector<int64_t> times_;
};

}  // namespace millrace
