#include "functions/time/operands.h"

#include <new>
#include <utility>

namespace millrace {
namespace {

MaybeBinding WithOperandsFrom(size_t first, MaybeBinding binding) {
  if (!binding || binding->is_identity()) return binding;
  binding->kernel = [first, kernel = std::move(binding->kernel)](KernelCall& call) {
    call.operands = call.operands.subspan(first, call.operands.size() - 1);
    kernel(call);
  };
  return binding;
}

}  // namespace

Binding WithDefaultSecondOperand(Binding binding, const void* value, Layout layout) {
  const Vector second = Vector::Scalar({.values = const_cast<void*>(value), .layout = layout});
  binding.kernel = [second, kernel = std::move(binding.kernel)](KernelCall& call) {
    if (call.operands.size() == 1) {
      auto* operands = call.arena.Allocate<Vector>(2);
      new (&operands[0]) Vector(call.operands[0]);
      new (&operands[1]) Vector(second);
      call.operands = {operands, 2};
    }
    kernel(call);
  };
  return binding;
}

MaybeBinding WithoutFirstOperand(MaybeBinding binding) {
  return WithOperandsFrom(1, std::move(binding));
}

MaybeBinding WithoutLastOperand(MaybeBinding binding) {
  return WithOperandsFrom(0, std::move(binding));
}

Vector Widened(const Vector& vector, int64_t factor, KernelCall& call) {
  const uint32_t size = vector.is_scalar() ? 1 : call.size();
  const auto* narrow = vector.column.data<int32_t>();
  auto* wide = call.arena.Allocate<int64_t>(size);
  for (const uint32_t row : vector.is_scalar() ? AllRows(1) : call.rows)
    wide[row] = narrow[row] * factor;
  return {{.values = wide, .nulls = vector.column.nulls, .layout = Layout::kBits64}, vector.mask};
}

}  // namespace millrace
