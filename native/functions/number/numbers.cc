#include "functions/number/numbers.h"

#include <cmath>
#include <limits>
#include <new>
#include <type_traits>

#include "functions/number/digits.h"
#include "functions/number/result_cast.h"
#include "functions/number/simd_kernel.h"
#include "functions/row_kernel.h"

namespace millrace {
namespace {

// Java's cast: a float saturates at the limits of int or long, and an integer keeps its low bits.
template <typename To, typename From>
To JavaCast(From value) {
  if constexpr (!std::is_floating_point_v<From> || std::is_floating_point_v<To>) {
    return static_cast<To>(value);
  } else {
    using Whole = std::conditional_t<sizeof(To) == 8, int64_t, int32_t>;
    using Limits = std::numeric_limits<Whole>;
    constexpr From kLimit = -static_cast<From>(Limits::min());
    const auto whole = static_cast<Whole>(std::abs(value) < kLimit ? value : 0);
    return static_cast<To>(whole | (value >= kLimit ? Limits::max() : 0) |
                           (value <= -kLimit ? Limits::min() : 0));
  }
}

template <typename To, typename From>
Binding BindJavaCast() {
  if constexpr (std::is_same_v<To, From>) {
    return Binding::Identity();
  } else {
    return BindSimd<JavaCast<To, From>>();
  }
}

// Sign-extends an exact number to the layout of the DECIMAL `to`.
Binding Widen(const Type& from, const Type& to) {
  if (from.layout() == to.layout()) return Binding::Identity();
  const bool wide = to.layout() == Layout::kBits128;
  const auto bind = [wide]<typename From>(From) {
    return wide ? BindJavaCast<Int128, From>() : BindJavaCast<int64_t, From>();
  };
  switch (from.layout()) {
    case Layout::kBits8:
      return bind(int8_t{});
    case Layout::kBits16:
      return bind(int16_t{});
    case Layout::kBits32:
      return bind(int32_t{});
    default:
      return bind(int64_t{});
  }
}

// Makes a binding of one Int128 take the exact number `from`.
Binding WidenOperand(const Type& from, Binding binding) {
  const Type wide = WideDecimal(from);
  Binding widen = Widen(from, wide);
  if (widen.is_identity()) return binding;
  return FollowedBy(std::move(widen), wide, std::move(binding));
}

int MostDigits(const Type& type) {
  if (type.id == TypeId::kDecimal) return type.precision;
  if (type.id == TypeId::kTinyInt) return 3;
  if (type.id == TypeId::kSmallInt) return 5;
  return type.id == TypeId::kInt ? 10 : 19;
}

Binding BindRescale(int from_scale, const Type& to) {
  const int added = to.scale - from_scale;
  if (added < 0) {
    return BindRows([added, precision = to.precision](Int128 value) {
      const Int128 rounded = DropDigits<Rounding::kHalfUp>(value, -added);
      return FitsPrecision(rounded, precision) ? std::optional(rounded) : std::nullopt;
    });
  }
  return BindRows([factor = kPowersOfTen[added],
                   limit = Magnitude(kPowersOfTen[to.precision - added])](Int128 value) {
    return Magnitude(value) < limit ? std::optional(value * factor) : std::nullopt;
  });
}

Binding BindToDecimal(const Type& from, const Type& to) {
  const int scale = WideDecimal(from).scale;
  if (to.scale == scale && to.precision >= MostDigits(from)) return Widen(from, to);
  return WidenOperand(from, NarrowResult(BindRescale(scale, to), to));
}

Binding BindDecimalToBigInt(const Type& from) {
  return WidenOperand(from, BindRows([scale = from.scale](Int128 value) {
                        return static_cast<int64_t>(DropDigits<Rounding::kDown>(value, scale));
                      }));
}

Binding BindDecimalToDouble(const Type& from) {
  if (from.layout() == Layout::kBits128) {
    return BindRows([scale = from.scale](Int128 value) { return NearestDouble({value, scale}); });
  }
  return BindSimd([unit = kRealPowersOfTen[from.scale]](int64_t value) {
    return static_cast<double>(value) / unit;
  });
}

}  // namespace

Binding NarrowResult(Binding binding, const Type& type) {
  if (type.layout() == Layout::kBits128) return binding;
  return FollowedBy(std::move(binding), WideDecimal(type), BindJavaCast<int64_t, Int128>());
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
      if (casts[i]) operand.column = Convert(casts[i], types[i], call.operands[i], call);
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
    return IsFloating(from) ? std::nullopt : MaybeBinding(BindToDecimal(from, to));
  }
  if (from.id == TypeId::kDecimal) {
    return IsInteger(to) ? WithResultType(BindDecimalToBigInt(from), TypeId::kBigInt, to)
                         : WithResultType(BindDecimalToDouble(from), TypeId::kDouble, to);
  }
  return ForPrimitive(from, [&]<typename From>(From) {
    return ForPrimitive(to, []<typename To>(To) { return BindJavaCast<To, From>(); });
  });
}

}  // namespace millrace
