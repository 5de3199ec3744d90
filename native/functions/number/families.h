// The kernels of arithmetic and mathematics, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterArithmetic(FunctionRegistry& registry);

}  // namespace millrace
