// The kernels of arithmetic and mathematics, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {

void RegisterArithmetic(FunctionRegistry& registry);
void RegisterDecimalArithmetic(FunctionRegistry& registry);
void RegisterMathematics(FunctionRegistry& registry);
void RegisterRadixes(FunctionRegistry& registry);
void RegisterRandom(FunctionRegistry& registry);
void RegisterRounding(FunctionRegistry& registry);
void RegisterSigns(FunctionRegistry& registry);

}  // namespace millrace
