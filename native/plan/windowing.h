// Reads the "windowing" of a node. Flink counterparts: WindowingStrategy and WindowSpec.
#pragma once

#include "operators/aggregate/slicing.h"
#include "plan/plan_node.h"

namespace millrace {

inline constexpr Gap kChangingZone{"windows in a time zone whose offset changes are not supported",
                                   "The time is a `TIMESTAMP_LTZ` or processing time, and the "
                                   "offset of `table.local-time-zone` has ever changed."};
inline constexpr Gap kSession{"SESSION windows are not supported", "The window is a `SESSION`."};
inline constexpr Gap kWindowSize{"the window's size is not a positive multiple of its step",
                                 "The window's size or step is not positive or, in an aggregate, "
                                 "the size is no multiple of the step. Flink fails on these too."};

// How far the windows' wall time is ahead of epoch time, in milliseconds.
Refusable<int64_t> PlanZoneOffset(const Json& windowing, const Settings& settings);

// Their size need not be a multiple of their step.
Refusable<Slicing> PlanWindows(const Json& windowing, const Settings& settings);
// Windows that are made of whole slices.
Refusable<Slicing> PlanSlicing(const Json& windowing, const Settings& settings);

}  // namespace millrace
