// The kernels of comparison and logic, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterComparisons(FunctionRegistry& registry);
void RegisterGreatest(FunctionRegistry& registry);
void RegisterHashCode(FunctionRegistry& registry);
void RegisterLogic(FunctionRegistry& registry);
void RegisterSearch(FunctionRegistry& registry);

}  // namespace millrace
