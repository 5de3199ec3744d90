#include "functions/json/families.h"

namespace millrace {

void RegisterJsonFunctions(FunctionRegistry& /*registry*/) {}

}  // namespace millrace
