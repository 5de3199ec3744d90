// What others need to know of SEARCH.
#pragma once

#include "core/json.h"
#include "core/type.h"

namespace millrace {

// Whether the ranges are all single values, or leave out only single values. Flink then casts both
// sides to a common type and uses a hash set. Otherwise it compares them as they are.
bool SearchesPoints(const Json& sarg, const Type& bounds);

}  // namespace millrace
