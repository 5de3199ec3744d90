// What the planners of the operators that Flink bundles share, and the assigner's planner.
#pragma once

#include <cstdint>

#include "plan/catalog.h"

namespace millrace {

bool HasMiniBatch(const PlanNode& node);

// The number of rows at which a bundle ends. Requires: Flink bundles the node.
int64_t BundleSize(const PlanNode& node);

OperatorEntry MiniBatchAssignerEntry();

}  // namespace millrace
