// What the planners of all aggregating nodes share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "operators/aggregate/accumulators.h"
#include "plan/plan_node.h"

namespace millrace {

inline constexpr Gap kAggregateFunction{"the {} is not supported",
                                        "An aggregate function has no kernel."};

// For a node's "aggCalls" over `input`. `retracting` says of each whether it must handle
// retractions.
Refusable<Accumulators> PlanAccumulators(const Json& calls, const Type& input,
                                         const std::vector<bool>& retracting, bool count_rows);

// One of those calls as Flink's EXPLAIN writes it, such as "LISTAGG(DISTINCT name) FILTER paid".
std::string DescribeCall(const Json& call, const Type& input);

// What the accumulators read, and the key.
Demand AggregationDemand(const Accumulators& accumulators, std::span<const int> grouping);

}  // namespace millrace
