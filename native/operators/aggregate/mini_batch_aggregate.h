// GROUP BY without a window under mini-batch, in one phase. A bundle holds the rows themselves.
// Flink counterpart: MiniBatchGroupAggFunction, with the fix for FLINK-35661: a key that has only
// retractions and no state is skipped, where Flink 2.2.1 drops the rest of the bundle too.
#pragma once

#include <cstdint>
#include <memory>

#include "operators/aggregate/group_aggregate.h"

namespace millrace {

std::unique_ptr<Operator> MakeMiniBatchAggregate(GroupAggregateOptions options,
                                                 Accumulators accumulators, int64_t bundle_size);

}  // namespace millrace
