#include "functions/collection/families.h"

namespace millrace {

void RegisterCollectionFunctions(FunctionRegistry& registry) { RegisterRowConstructor(registry); }

}  // namespace millrace
