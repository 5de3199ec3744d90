#include "functions/json/families.h"

namespace millrace {

void RegisterJsonFunctions(FunctionRegistry& registry) {
  json::RegisterConstructors(registry);
  json::RegisterParseJson(registry);
  json::RegisterPathFunctions(registry);
  json::RegisterTextualFunctions(registry);
}

}  // namespace millrace
