// Reads the "windowing" of a node. Flink counterparts: WindowingStrategy and WindowSpec.
#pragma once

#include <vector>

#include "operators/aggregate/slicing.h"
#include "plan/plan_node.h"

namespace millrace {

inline constexpr Gap kSession{"SESSION windows are not supported", "The window is a `SESSION`."};
inline constexpr Gap kWindowSize{"the window's size is not a positive multiple of its step",
                                 "The window's size or step is not positive or, in an aggregate, "
                                 "the size is no multiple of the step. Flink fails on these too."};

std::vector<WindowProperty> ReadWindowProperties(const PlanNode& node);

// The zone in whose wall time the node cuts windows, if their time has this type.
TimeZone WindowZone(const PlanNode& node, const Json& time_type);

// Their size need not be a multiple of their step.
Refusable<Slicing> PlanWindows(const PlanNode& node);
// Windows that are made of whole slices.
Refusable<Slicing> PlanSlicing(const PlanNode& node);

}  // namespace millrace
