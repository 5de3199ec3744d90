#include "functions/number/numbers.h"

#include <cmath>
#include <limits>
#include <new>
#include <type_traits>

#include "functions/row_kernel.h"

namespace millrace {
namespace {

// Java's cast: a float saturates at the limits of int or long, and an integer keeps its low bits.
template <typename To, typename From>
To JavaCast(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<std::conditional_t<sizeof(To) == 8, int64_t, int32_t>>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Limits::min())) return static_cast<To>(Limits::min());
    if (value >= static_cast<From>(Limits::max())) return static_cast<To>(Limits::max());
    return static_cast<To>(static_cast<int64_t>(value));
  } else {
    return static_cast<To>(value);
  }
}

Column Run(const Kernel& kernel, const Type& type, const Vector& operand, const KernelCall& outer) {
  KernelCall call(type, {&operand, 1}, operand.is_scalar() ? AllRows(1) : outer.rows, outer.host,
                  outer.arena);
  kernel(call);
  return call.result;
}

// Runs `second` on the result of `first`, which has type `middle`.
Binding Chain(Binding first, Type middle, Binding second) {
  if (first.is_identity()) return second;
  return {[first = std::move(first.kernel), middle = std::move(middle),
           second = std::move(second.kernel)](KernelCall& call) {
    call.result = Run(second, call.type, {Run(first, middle, call.operands[0], call)}, call);
  }};
}

// Every exact number fits 38 digits at its own scale.
Binding Widen(const Type& from) {
  switch (from.layout()) {
    case Layout::kBits8:
      return BindRows<JavaCast<Int128, int8_t>>();
    case Layout::kBits16:
      return BindRows<JavaCast<Int128, int16_t>>();
    case Layout::kBits32:
      return BindRows<JavaCast<Int128, int32_t>>();
    case Layout::kBits64:
      return BindRows<JavaCast<Int128, int64_t>>();
    default:
      return Binding::Identity();
  }
}

// Takes the WideDecimal of `from`.
MaybeBinding BindFromDecimal(const Type& from, const Type& to) {
  const int scale = WideDecimal(from).scale;
  if (to.id == TypeId::kDecimal) {
    return NarrowResult(BindRows([scale, p = to.precision, s = to.scale](Int128 value) {
                          return RescaleDecimal({value, scale}, p, s);
                        }),
                        to);
  }
  return ForPrimitive(to, [scale, precision = from.precision]<typename To>(To) {
    return BindRows([scale, precision](Int128 value) {
      if constexpr (std::is_integral_v<To>) {
        return static_cast<To>(value / kPowersOfTen[scale]);
      } else {
        return static_cast<To>(DecimalToDouble({value, scale}, precision));
      }
    });
  });
}

}  // namespace

Binding NarrowResult(Binding binding, const Type& type) {
  if (type.layout() == Layout::kBits128) return binding;
  binding.kernel = [wide = WideDecimal(type),
                    kernel = std::move(binding.kernel)](KernelCall& call) {
    KernelCall inner(wide, call.operands, call.rows, call.host, call.arena);
    kernel(inner);
    for (const uint32_t row : inner.deferred()) call.Defer(row);
    call.failure = inner.failure;
    call.failed_row = inner.failed_row;
    call.result = Column::Allocate(call.type, call.size(), call.arena);
    call.result.nulls = inner.result.nulls;
    const Int128* from = inner.result.data<Int128>();
    auto* to = call.result.data<int64_t>();
    for (const uint32_t row : call.rows) to[row] = static_cast<int64_t>(from[row]);
  };
  return binding;
}

MaybeBinding WithOperandTypes(MaybeBinding binding, const CallSite& site, std::vector<Type> types) {
  std::vector<Kernel> casts;
  bool needed = false;
  for (size_t i = 0; i < types.size(); ++i) {
    const Type& given = site.operand_type(i);
    const bool stays = !IsNumber(given) && given.id == types[i].id;
    MaybeBinding cast = stays ? Binding::Identity() : BindNumericCast(given, types[i]);
    if (!cast) return std::nullopt;
    needed = needed || !cast->is_identity();
    casts.push_back(std::move(cast->kernel));
  }
  if (!binding || !needed) return binding;
  binding->kernel = [casts = std::move(casts), types = std::move(types),
                     kernel = std::move(binding->kernel)](KernelCall& call) {
    auto* operands = call.arena.Allocate<Vector>(casts.size());
    for (size_t i = 0; i < casts.size(); ++i) {
      Vector& operand = *new (&operands[i]) Vector(call.operands[i]);
      if (casts[i]) operand.column = Run(casts[i], types[i], call.operands[i], call);
    }
    call.operands = {operands, casts.size()};
    kernel(call);
  };
  return binding;
}

MaybeBinding BindNumericCast(const Type& from, const Type& to) {
  if (!IsNumber(from) || !IsNumber(to)) return std::nullopt;
  if (to.id == TypeId::kDecimal) {
    // A float becomes a decimal by way of its printed form, which depends on the JVM.
    if (IsFloating(from)) return std::nullopt;
    const int digits = from.id == TypeId::kDecimal ? from.precision : 19;
    if (to.scale == WideDecimal(from).scale && to.precision >= digits) {
      return to.layout() == from.layout() ? Binding::Identity() : Widen(from);
    }
  } else if (from.id == to.id) {
    return Binding::Identity();
  } else if (from.id != TypeId::kDecimal) {
    return ForPrimitive(from, [&]<typename From>(From) {
      return ForPrimitive(to, []<typename To>(To) { return BindRows<JavaCast<To, From>>(); });
    });
  }
  MaybeBinding narrow = BindFromDecimal(from, to);
  if (!narrow) return std::nullopt;
  return Chain(Widen(from), WideDecimal(from), std::move(*narrow));
}

}  // namespace millrace
