// OVER a number of rows. Flink counterparts: RowTimeRowsBoundedPrecedingFunction and
// ProcTimeRowsBoundedPrecedingFunction.
#pragma once

#include <memory>

#include "operators/over/frames.h"

namespace millrace {

// Requires: the frame has a length.
std::unique_ptr<Operator> MakeRowsOver(OverSpec spec, OverAggregates aggregates);

}  // namespace millrace
