// HASH_CODE, by which the distinct split spreads a group over buckets. Those are keys of state.
// Flink counterparts: HashCodeCallGen, and SqlFunctionUtils.hashCode for text.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterHashCode(FunctionRegistry& registry);

}  // namespace millrace
