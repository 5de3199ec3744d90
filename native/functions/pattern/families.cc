#include "functions/pattern/families.h"

namespace millrace {

void RegisterPatternFunctions(FunctionRegistry& registry) { RegisterRegexFunctions(registry); }

}  // namespace millrace
