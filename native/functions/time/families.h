// The kernels of dates, times and intervals, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterDateFormat(FunctionRegistry& registry);
void RegisterTimeArithmetic(FunctionRegistry& registry);

}  // namespace millrace
