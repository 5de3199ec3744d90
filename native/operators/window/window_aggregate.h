// Aggregation over TUMBLE, HOP and CUMULATE windows, in one phase or in a local and a global one.
// Flink counterparts: WindowAggOperator with its slicing processors, LocalSlicingWindowAggOperator.
// State, except in the local phase: (key, slice) -> accumulator row, the aggregates' views, and a
// timer per key and window. Output rows have no record timestamps.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "operators/aggregate/accumulators.h"
#include "operators/operator.h"
#include "operators/window/slicing.h"

namespace millrace {

struct WindowAggregateOptions {
  Type input;
  std::vector<int> grouping;
  Slicing slicing;
  std::vector<WindowProperty> properties = {};
  bool retracts = false;  // The accumulators must then count rows, as they must for HOP.
  uint32_t batch_size = 1024;
};

// Both emit the key, the results and the properties.
// Requires: no views if windows share slices.
std::unique_ptr<Operator> MakeWindowAggregate(WindowAggregateOptions options,
                                              Accumulators accumulators);
// Reads what a local phase emits. Requires: no views.
std::unique_ptr<Operator> MakeGlobalWindowAggregate(WindowAggregateOptions options,
                                                    Accumulators accumulators);

// Emits the key, the fields of the accumulator row and the slice. Requires: no views.
std::unique_ptr<Operator> MakeLocalWindowAggregate(WindowAggregateOptions options,
                                                   Accumulators accumulators);

}  // namespace millrace
