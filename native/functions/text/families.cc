#include "functions/text/families.h"

namespace millrace {

void RegisterTextFunctions(FunctionRegistry& registry) {
  RegisterCaseMappings(registry);
  RegisterCharacterClasses(registry);
  RegisterCharsets(registry);
  RegisterConcatenations(registry);
  RegisterDigests(registry);
  RegisterPrintf(registry);
  RegisterRadixEncodings(registry);
  RegisterReplacements(registry);
  RegisterSlices(registry);
  RegisterSplits(registry);
  RegisterTrims(registry);
  RegisterUrlFunctions(registry);
}

}  // namespace millrace
