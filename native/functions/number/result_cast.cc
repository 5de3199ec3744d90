#include "functions/number/result_cast.h"

#include <utility>

#include "functions/number/numbers.h"

namespace millrace {

Column Convert(const Kernel& cast, const Type& type, const Vector& operand,
               const KernelCall& outer) {
  KernelCall call(type, {&operand, 1}, operand.is_scalar() ? AllRows(1) : outer.rows, outer.host,
                  outer.arena);
  cast(call);
  return call.result;
}

Binding FollowedBy(Binding binding, Type computed, Binding cast) {
  if (cast.is_identity()) return binding;
  return {[kernel = std::move(binding.kernel), computed = std::move(computed),
           cast = std::move(cast.kernel)](KernelCall& call) {
            KernelCall inner(computed, call.operands, call.rows, call.host, call.arena);
            inner.scope = call.scope;
            kernel(inner);
            for (const uint32_t row : inner.deferred()) call.Defer(row);
            call.Fail(inner.failed_row, inner.failure);
            call.result = Convert(cast, call.type, {inner.result}, call);
          },
          binding.traits};
}

MaybeBinding WithResultType(Binding binding, TypeId computed, const Type& type) {
  MaybeBinding cast = BindNumericCast(Type::Of(computed), type);
  if (!cast) return std::nullopt;
  return FollowedBy(std::move(binding), Type::Of(computed), std::move(*cast));
}

}  // namespace millrace
