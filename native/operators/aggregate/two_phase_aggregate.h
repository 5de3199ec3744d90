// GROUP BY without a window under mini-batch, split around exchanges. What travels are partial
// rows as Flink has them: insertions with the key's fields and then the accumulators'.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "operators/aggregate/group_aggregate.h"

namespace millrace {

// Emits a partial row for each key of a bundle. It has no state.
// Flink counterpart: MiniBatchLocalGroupAggFunction.
std::unique_ptr<Operator> MakeLocalAggregate(GroupAggregateOptions options,
                                             Accumulators accumulators, int64_t bundle_size);

// The middle of the distinct split, whose key has buckets in addition to the fields at
// `final_grouping`. Emits a partial row for each final key of a bundle, in which DISTINCT
// aggregates have only the values that appeared in a bucket or left it. State: the DISTINCT views.
// Flink counterpart: MiniBatchIncrementalGroupAggFunction.
std::unique_ptr<Operator> MakeIncrementalAggregate(GroupAggregateOptions options,
                                                   std::vector<int> final_grouping,
                                                   Accumulators accumulators, int64_t bundle_size);

// Merges a bundle's partial rows with each other, and then into the state.
// Flink counterpart: MiniBatchGlobalGroupAggFunction.
std::unique_ptr<Operator> MakeGlobalAggregate(GroupAggregateOptions options,
                                              Accumulators accumulators, int64_t bundle_size);

}  // namespace millrace
