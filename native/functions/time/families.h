// The kernels of dates, times and intervals, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterClassicPatternFunctions(FunctionRegistry& registry);
void RegisterClocks(FunctionRegistry& registry);
void RegisterEpochFunctions(FunctionRegistry& registry);
void RegisterExtract(FunctionRegistry& registry);
void RegisterModernPatternFunctions(FunctionRegistry& registry);
void RegisterTimeArithmetic(FunctionRegistry& registry);
void RegisterTimeDistances(FunctionRegistry& registry);
void RegisterTimeRounding(FunctionRegistry& registry);

}  // namespace millrace
