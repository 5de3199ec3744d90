// Copies each row into its TUMBLE, HOP or CUMULATE windows, and adds window_start, window_end and
// window_time. Flink counterpart: AlignedWindowTableFunctionOperator, which drops a row without a
// rowtime, and every record's timestamp.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "operators/operator.h"
#include "operators/window/slicing.h"

namespace millrace {

inline constexpr std::string_view kNullRowtimeCounter = "numNullRowTimeRecordsDropped";

// The rows with their kinds, and then their window_start, window_end and window_time.
Batch WithWindows(const Batch& rows, std::array<int64_t*, 3> times, Arena& arena);

class WindowTableFunction : public Operator {
 public:
  // The size of hopping `windows` need not be a multiple of their step.
  WindowTableFunction(const Slicing& windows, uint32_t batch_size);

  void Open(Output& out) override;
  void Process(int input, const Batch& batch, Output& out) override;

 private:
  void Add(const Batch& batch, uint32_t row, int64_t start, int64_t end, Output& out);
  void Flush(const Batch& batch, Output& out);

  const Slicing windows_;
  std::vector<uint32_t> rows_;
  std::vector<int64_t> starts_;
  std::vector<int64_t> ends_;
  std::vector<int64_t> times_;
  uint32_t size_ = 0;
  Arena arena_;
};

}  // namespace millrace
