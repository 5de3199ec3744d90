#include "functions/time/families.h"

namespace millrace {

void RegisterTimeFunctions(FunctionRegistry& registry) {
  RegisterDateFormat(registry);
  RegisterTimeArithmetic(registry);
}

}  // namespace millrace
