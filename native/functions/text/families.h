// The kernels of text, encodings and hashes, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterStringFunctions(FunctionRegistry& registry);

}  // namespace millrace
