// The kernels of LIKE, SIMILAR TO and regular expressions, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterLike(FunctionRegistry& registry);
void RegisterRegexFunctions(FunctionRegistry& registry);
void RegisterSimilarTo(FunctionRegistry& registry);
void RegisterStrToMap(FunctionRegistry& registry);

}  // namespace millrace
