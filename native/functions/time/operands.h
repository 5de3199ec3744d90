// Adapters between a call's operands and those that a binding takes.
#pragma once

#include <cstdint>

#include "functions/kernel.h"

namespace millrace {

// For a call that may lack the second of two. Requires: `value` is static.
Binding WithDefaultSecondOperand(Binding binding, const void* value, Layout layout);

// For a binding that does not take a unit, which is the call's first operand or its last.
MaybeBinding WithoutFirstOperand(MaybeBinding binding);
MaybeBinding WithoutLastOperand(MaybeBinding binding);

// The selected rows of a vector of int32_t, each times `factor`, as int64_t.
Vector Widened(const Vector& vector, int64_t factor, KernelCall& call);

}  // namespace millrace
