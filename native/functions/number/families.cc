#include "functions/number/families.h"

namespace millrace {

void RegisterNumberFunctions(FunctionRegistry& registry) {
  RegisterArithmetic(registry);
  RegisterDecimalArithmetic(registry);
  RegisterMathematics(registry);
  RegisterRadixes(registry);
  RegisterRandom(registry);
  RegisterRounding(registry);
  RegisterSigns(registry);
}

}  // namespace millrace
