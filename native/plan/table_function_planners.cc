#include "plan/catalog.h"

namespace millrace {

OperatorEntries TableFunctionOperators() { return {}; }

}  // namespace millrace
