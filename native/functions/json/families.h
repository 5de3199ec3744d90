// The kernels of JSON and VARIANT, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace::json {

void RegisterConstructors(FunctionRegistry& registry);
void RegisterParseJson(FunctionRegistry& registry);
void RegisterPathFunctions(FunctionRegistry& registry);
void RegisterTextualFunctions(FunctionRegistry& registry);

}  // namespace millrace::json
