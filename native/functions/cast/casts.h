// CAST. Flink counterparts: CastRuleProvider and its rules.
#pragma once

#include "core/type.h"

namespace millrace {

// Whether Flink passes a value on untouched: LogicalTypeCasts.supportsAvoidingCast. False for the
// types that Type does not describe fully.
bool NeedsNoCast(const Type& from, const Type& to);

}  // namespace millrace
