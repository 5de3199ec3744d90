#include "functions/time/families.h"

namespace millrace {

void RegisterTimeFunctions(FunctionRegistry& registry) {
  RegisterClassicPatternFunctions(registry);
  RegisterClocks(registry);
  RegisterEpochFunctions(registry);
  RegisterExtract(registry);
  RegisterModernPatternFunctions(registry);
  RegisterTimeArithmetic(registry);
  RegisterTimeDistances(registry);
  RegisterTimeRounding(registry);
}

}  // namespace millrace
