// Where the code that Flink generates for a call departs from what its plan says.
#pragma once

#include "core/settings.h"
#include "expr/expression.h"

namespace millrace {

// The type that the generated code gives the result. It decides how a NULL is written, and what an
// enclosing cast does.
Type TypeInCode(const Expression& call, const Settings& settings);

// The kernel's call that gives this text, if a NULL that it makes of other values than NULLs is a
// null reference, and so stays NULL in a field that is NOT NULL. Otherwise null.
const Expression* CallWithNullReferences(const Expression& expression);
// Whether such a call makes a null reference of a NULL operand too.
bool HasOnlyNullReferences(const Expression& call);

// Whether a NULL that the call makes of other values than NULLs is a null Boolean, Integer or
// Double, which throws where it is unboxed, as a condition is.
bool NullThrows(const Expression& call);
// Whether the call takes such a value of an operand without asking whether it is NULL.
bool ReadsABoxedNull(const Expression& call);

// Whether a NULL result reads as TRUE where it is a condition.
bool NullHolds(const Expression& expression);
// Whether such a call is NOT NULL by its type, though an operand's call may give a NULL.
bool WritesNullAsTrue(const Expression& call);

// A constructor writes each operand before it evaluates the next, and throws on a decimal that has
// overflowed where its type is NOT NULL. Whether that may come before another failure.
bool MayThrowBetweenOperands(const Expression& call);

// Whether Flink's code for this call yields more than a column of its type can hold.
// Requires: it is in the JVM.
bool ExceedsAColumn(const Expression& call);

// See CallSite::Operand.
bool MixesForms(const Expression& expression);

// Whether an enclosing call in the JVM would treat a column of its values otherwise.
bool DiffersAsAColumn(const Expression& expression);

}  // namespace millrace
