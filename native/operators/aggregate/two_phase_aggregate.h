// GROUP BY without a window under mini-batch, split around an exchange. What travels are partial
// rows as Flink has them: insertions with the key's fields and then the accumulators'.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "operators/aggregate/group_aggregate.h"

namespace millrace {

// Emits a partial row for each key of a bundle. It has no state.
// Flink counterpart: MiniBatchLocalGroupAggFunction.
std::unique_ptr<Operator> MakeLocalAggregate(GroupAggregateOptions options,
                                             Accumulators accumulators, int64_t bundle_size);

// Merges a bundle's partial rows with each other, and then into the state. `count_result`, if set,
// is the result that holds a group's number of rows, which the accumulators then do not count.
// Flink counterpart: MiniBatchGlobalGroupAggFunction.
std::unique_ptr<Operator> MakeGlobalAggregate(GroupAggregateOptions options,
                                              Accumulators accumulators,
                                              std::optional<int> count_result, int64_t bundle_size);

}  // namespace millrace
