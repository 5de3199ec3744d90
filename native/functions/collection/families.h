// The kernels of arrays, maps and rows, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterRowConstructor(FunctionRegistry& registry);

}  // namespace millrace
