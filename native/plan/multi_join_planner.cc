#include "plan/catalog.h"

namespace millrace {

OperatorEntries MultiJoinOperators() { return {}; }

}  // namespace millrace
