#include "functions/text/families.h"

namespace millrace {

void RegisterTextFunctions(FunctionRegistry& registry) { RegisterStringFunctions(registry); }

}  // namespace millrace
