// OVER from a partition's first row. Flink counterparts: RowTimeUnboundedPrecedingOverFunctionV2,
// its forerunner AbstractRowTimeUnboundedPrecedingOver, and ProcTimeUnboundedPrecedingFunction,
// which treats RANGE as ROWS.
#pragma once

#include <memory>

#include "operators/over/frames.h"

namespace millrace {

std::unique_ptr<Operator> MakeUnboundedOver(OverSpec spec, OverAggregates aggregates);

}  // namespace millrace
