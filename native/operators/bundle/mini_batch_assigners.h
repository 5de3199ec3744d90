// Pass rows on, and decide which watermarks follow them, as each ends the bundles downstream.
#pragma once

#include <cstdint>
#include <memory>

#include "operators/operator.h"

namespace millrace {

// Swallows all watermarks but the last, and emits the start of each interval of the clock instead.
// Flink counterpart: ProcTimeMiniBatchAssignerOperator. Requires: `interval` is positive.
std::unique_ptr<Operator> MakeClockMiniBatchAssigner(int64_t interval);

// Lets a watermark through only if it reaches the end of another interval.
// Flink counterpart: RowTimeMiniBatchAssginerOperator. Requires: `interval` is positive.
std::unique_ptr<Operator> MakeRowtimeMiniBatchAssigner(int64_t interval);

}  // namespace millrace
