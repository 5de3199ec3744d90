// Holds rows until their SESSION window closes, and then emits them in the order of their arrival
// with window_start, window_end and window_time.
// Flink counterpart: UnalignedWindowTableFunctionOperator.
// State: the sessions, key -> how many rows came, and (key, home, that number) -> row.
#pragma once

#include <memory>
#include <vector>

#include "core/demand.h"
#include "operators/operator.h"
#include "operators/window/sessions.h"

namespace millrace {

struct SessionTableFunctionOptions {
  Type input;
  std::vector<int> partition;
  Slicing windows;                       // Their size is the gap.
  Demand demand = Demand::Everything();  // On the output.
  uint32_t batch_size = 1024;
};

std::unique_ptr<Operator> MakeSessionTableFunction(SessionTableFunctionOptions options);

}  // namespace millrace
