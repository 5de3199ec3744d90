// CAST. Flink counterparts: CastRuleProvider and its rules.
#pragma once

#include <cstdint>

#include "core/settings.h"
#include "core/type.h"
#include "functions/kernel.h"

namespace millrace {

// Whether Flink passes a value on untouched: LogicalTypeCasts.supportsAvoidingCast. Takes two
// RAW types for equal, as Flink allows no other cast between them.
bool NeedsNoCast(const Type& from, const Type& to);

// Whether some text is parsed: CastRule.canFail. These are the failures that TRY_CAST and the
// legacy CAST turn into NULL, and their result is then nullable whatever the plan says.
bool CastParses(const Type& from, const Type& to);

enum class OnCastFailure : uint8_t { kThrow, kNull };

// A kernel of one operand. It leaves the rows that throw to the JVM.
MaybeBinding BindCast(const Type& from, const Type& to, const Settings& settings,
                      OnCastFailure on_failure);

// What is left of a column in a binary row: no Java objects, and no nanoseconds in a compact
// timestamp.
Column AsStored(const Type& type, Column column, Arena& arena);

struct CastResult {
  Vector values;
  Selection deferred;  // These have no value. Empty unless KernelTraits::can_defer.
};

// Runs a result of BindCast inside another kernel. Throws NoRoom if padding does not fit.
// Requires: `rows` is not empty.
CastResult RunCast(const Binding& cast, const Type& to, const Vector& operand, Selection rows,
                   const KernelCall& outer);

}  // namespace millrace
