// Where the code that Flink generates for a call departs from what its plan says.
#pragma once

#include "core/settings.h"
#include "expr/expression.h"

namespace millrace {

// Whether the generated code takes the result for nullable. That decides how a NULL is written.
bool IsNullableInCode(const Expression& call, const Settings& settings);

// Whether a NULL result reads as TRUE where it is a condition.
bool NullHolds(const Expression& expression);

// Whether Flink's code for this call yields more than a column of its type can hold.
// Requires: it is in the JVM.
bool ExceedsAColumn(const Expression& call);

// See CallSite::Operand.
bool MixesForms(const Expression& expression);

// Whether an enclosing call in the JVM would treat a column of its values otherwise.
bool DiffersAsAColumn(const Expression& expression);

}  // namespace millrace
