#include "functions/collection/families.h"

namespace millrace {

void RegisterCollectionFunctions(FunctionRegistry& registry) {
  RegisterArrayEditing(registry);
  RegisterArrayOrder(registry);
  RegisterArraySets(registry);
  RegisterCollectionAccess(registry);
  RegisterCollectionComparisons(registry);
  RegisterCollectionConstructors(registry);
  RegisterMapFunctions(registry);
  RegisterRowFunctions(registry);
}

}  // namespace millrace
