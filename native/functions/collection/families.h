// The kernels of arrays, maps and rows, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterArrayEditing(FunctionRegistry& registry);
void RegisterArrayOrder(FunctionRegistry& registry);
void RegisterArraySets(FunctionRegistry& registry);
void RegisterCollectionAccess(FunctionRegistry& registry);
void RegisterCollectionComparisons(FunctionRegistry& registry);
void RegisterCollectionConstructors(FunctionRegistry& registry);
void RegisterMapFunctions(FunctionRegistry& registry);
void RegisterRowFunctions(FunctionRegistry& registry);

}  // namespace millrace
