// Reads the "windowing" of a node. Flink counterparts: WindowingStrategy and WindowSpec.
#pragma once

#include "operators/aggregate/slicing.h"
#include "plan/plan_node.h"

namespace millrace {

// How far the windows' wall time is ahead of epoch time, in milliseconds.
Refusable<int64_t> PlanZoneOffset(const Json& windowing, const Settings& settings);

// Their size need not be a multiple of their step.
Refusable<Slicing> PlanWindows(const Json& windowing, const Settings& settings);
// Windows that are made of whole slices.
Refusable<Slicing> PlanSlicing(const Json& windowing, const Settings& settings);

}  // namespace millrace
