// Lets one kernel serve several types, by casting what it computes.
#pragma once

#include "core/type.h"
#include "functions/kernel.h"

namespace millrace {

// Runs `cast`, which gives a `type` and cannot fail, on the rows of `outer`.
Column Convert(const Kernel& cast, const Type& type, const Vector& operand,
               const KernelCall& outer);

// Applies `cast` to what `binding` gives, which is a `computed`. Requires: `cast` is as in
// simd_kernel.h if `binding` can fail or defer, because it then gets junk.
Binding FollowedBy(Binding binding, Type computed, Binding cast);

// Makes a binding that gives one primitive number give another.
MaybeBinding WithResultType(Binding binding, TypeId computed, const Type& type);

}  // namespace millrace
