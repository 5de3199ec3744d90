// What the planners of all aggregating nodes share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "operators/aggregate/kernel_accumulators.h"
#include "operators/aggregate/opaque_states.h"
#include "plan/plan_node.h"

namespace millrace {

struct AggregateCalls {
  const Json& calls;  // The node's "aggCalls".
  const Type& input;
  std::vector<bool> retracting;  // Whether each must handle retractions.
  KernelOptions options = {};
  bool merges = false;  // In this node, or in another phase of it.
};

// With kernels if each call has one. Otherwise in the JVM, which is noted in `planned` and needs
// the node's "aggregates" (AggregateFacts.java).
Accumulators PlanAggregates(const PlanNode& node, const AggregateCalls& calls,
                            PlannedOperator& planned);

// Of "aggregates": the accumulators' state, and then the views.
std::vector<OpaqueStateSpec> ParseStates(const Json& states);

// For accumulators that are never stored or merged, and see no retraction. None if a call lacks a
// kernel, or has data views.
std::optional<Accumulators> PlanTransientKernels(const Json& calls, const Type& input);

// One of those calls as Flink's EXPLAIN writes it, such as "LISTAGG(DISTINCT name) FILTER paid".
std::string DescribeCall(const Json& call, const Type& input);

// What the accumulators read, and the key.
Demand AggregationDemand(const Accumulators& accumulators, std::span<const int> grouping);

}  // namespace millrace
