// Reads the "windowing" of a node. Flink counterparts: WindowingStrategy and WindowSpec.
#pragma once

#include <vector>

#include "operators/window/slicing.h"
#include "plan/plan_node.h"

namespace millrace {

inline constexpr Gap kWindowSize{"the window's size is not a positive multiple of its step",
                                 "The window's size or step is not positive or, in a "
                                 "WindowAggregate, the size is no multiple of the step. Flink "
                                 "fails on these too."};

std::vector<WindowProperty> ReadWindowProperties(const PlanNode& node);

// The zone in whose wall time the node cuts windows, if their time has this type.
TimeZone WindowZone(const PlanNode& node, const Json& time_type);

bool HasSessions(const PlanNode& node);

// Their size need not be a multiple of their step. A session's size and step are its gap.
Refusable<Slicing> PlanWindows(const PlanNode& node);
// Windows that are made of whole slices.
Refusable<Slicing> PlanSlicing(const PlanNode& node);
// The same as PlanWindows, for the "window" of a group window. Sizes may be numbers of rows.
Refusable<Slicing> PlanGroupWindows(const PlanNode& node);

}  // namespace millrace
