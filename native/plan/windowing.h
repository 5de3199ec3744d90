// Reads the "windowing" of a node. Flink counterparts: WindowingStrategy and WindowSpec.
#pragma once

#include "operators/aggregate/slicing.h"
#include "plan/plan_node.h"

namespace millrace {

Refusable<Slicing> PlanSlicing(const Json& windowing, const Settings& settings);

}  // namespace millrace
