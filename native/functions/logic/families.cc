#include "functions/logic/families.h"

namespace millrace {

void RegisterLogicFunctions(FunctionRegistry& registry) {
  RegisterComparisons(registry);
  RegisterGreatest(registry);
  RegisterHashCode(registry);
  RegisterLogic(registry);
  RegisterSearch(registry);
}

}  // namespace millrace
