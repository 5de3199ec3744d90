#include "functions/number/families.h"

namespace millrace {

void RegisterNumberFunctions(FunctionRegistry& registry) { RegisterArithmetic(registry); }

}  // namespace millrace
