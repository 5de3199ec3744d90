// GROUP BY with a function that has no kernel, such as a user's. Flink's generated code computes
// all of the node's aggregates, a batch per call; the keys and the state are ours.
// Flink counterparts: GroupAggFunction and GroupTableAggFunction, with their order of changes.
// State: key -> accumulator row, and the data views, all as Flink's serializers write them.
#pragma once

#include <memory>
#include <vector>

#include "operators/aggregate/group_aggregate.h"
#include "operators/aggregate/opaque_states.h"

namespace millrace {

// The first of `states` holds the accumulators.
std::unique_ptr<Operator> MakeJvmGroupAggregate(GroupAggregateOptions options,
                                                std::vector<OpaqueStateSpec> states);

}  // namespace millrace
