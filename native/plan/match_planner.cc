#include "plan/catalog.h"

namespace millrace {

OperatorEntries MatchOperators() { return {}; }

}  // namespace millrace
