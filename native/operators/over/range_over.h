// OVER a span of time. Flink counterparts: RowTimeRangeBoundedPrecedingFunction and
// ProcTimeRangeBoundedPrecedingFunction. Rows leave the frame by ascending time, as on Flink's
// RocksDB backend. A key is dropped once its frame must be empty.
#pragma once

#include <memory>

#include "operators/over/frames.h"

namespace millrace {

// Requires: the frame has a length.
std::unique_ptr<Operator> MakeRangeOver(OverSpec spec, OverAggregates aggregates);

}  // namespace millrace
