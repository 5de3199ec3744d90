#include "functions/pattern/families.h"

namespace millrace {

void RegisterPatternFunctions(FunctionRegistry& registry) {
  RegisterLike(registry);
  RegisterRegexFunctions(registry);
  RegisterSimilarTo(registry);
  RegisterStrToMap(registry);
}

}  // namespace millrace
