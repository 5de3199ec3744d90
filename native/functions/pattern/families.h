// The kernels of LIKE, SIMILAR TO and regular expressions, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterRegexFunctions(FunctionRegistry& registry);

}  // namespace millrace
