// Unary + and -, ABS and SIGN. The least integer is its own negation, as in Java.
#include <cmath>
#include <type_traits>

#include "functions/number/families.h"
#include "functions/number/numbers.h"
#include "functions/number/simd_kernel.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

template <typename T>
T Negate(T value) {
  using Wrapping = std::conditional_t<std::is_same_v<T, Int128>, UInt128, WrappingType<T>>;
  return static_cast<T>(-static_cast<Wrapping>(value));
}

template <typename T>
T Abs(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::abs(value);
  } else {
    return value < 0 ? Negate(value) : value;
  }
}

// A NaN and the zeros are their own signs.
template <typename T>
T Sign(T value) {
  const T capped = value > 0 ? T{1} : value;
  return value < 0 ? T{-1} : capped;
}

bool KeepsType(const CallSite& site) {
  const Type& operand = site.operand_type(0);
  return IsNumber(operand) && operand.id == site.type.id &&
         operand.layout() == site.type.layout() &&
         (operand.id != TypeId::kDecimal || operand.scale == site.type.scale);
}

// As ForPrimitive, and for unscaled decimals too.
template <typename Bind>
MaybeBinding ForOperand(const CallSite& site, Bind bind) {
  if (!KeepsType(site)) return std::nullopt;
  if (site.type.id != TypeId::kDecimal) return ForPrimitive(site.type, bind);
  return site.type.layout() == Layout::kBits64 ? bind(int64_t{}) : bind(Int128{});
}

MaybeBinding BindPlus(const CallSite& site) {
  return KeepsType(site) ? MaybeBinding(Binding::Identity()) : std::nullopt;
}

MaybeBinding BindMinus(const CallSite& site) {
  return ForOperand(site, []<typename T>(T) { return BindSimd<Negate<T>>(); });
}

// Up to JDK 17, Math.abs leaves a float's NaN its sign until C2 has compiled the call.
void FloatAbs(KernelCall& call) {
  const bool keeps_nans = call.host.jvm().feature_version <= 17;
  ApplySimd(call, [keeps_nans](float value) {
    return keeps_nans && std::isnan(value) ? value : std::abs(value);
  });
}

MaybeBinding BindAbs(const CallSite& site) {
  if (site.type.id == TypeId::kFloat && KeepsType(site)) return Binding{FloatAbs};
  return ForOperand(site, []<typename T>(T) { return BindSimd<Abs<T>>(); });
}

// Where a 1 exceeds the precision, Flink keeps it in a compact decimal and has NULL in a wide one.
Binding BindDecimalSign(const Type& type) {
  const Int128 one = kPowersOfTen[type.scale];
  if (type.layout() == Layout::kBits64) {
    return BindSimd([one = static_cast<int64_t>(one)](int64_t value) {
      return (value > 0 ? one : 0) - (value < 0 ? one : 0);
    });
  }
  return BindRows([one, fits = type.scale < type.precision](Int128 value) {
    const int sign = static_cast<int>(value > 0) - static_cast<int>(value < 0);
    return fits || sign == 0 ? std::optional(sign * one) : std::nullopt;
  });
}

// Flink's code for a TINYINT or a SMALLINT does not compile.
MaybeBinding BindSign(const CallSite& site) {
  if (!KeepsType(site)) return std::nullopt;
  switch (site.type.id) {
    case TypeId::kInt:
      return BindSimd<Sign<int32_t>>();
    case TypeId::kBigInt:
      return BindSimd<Sign<int64_t>>();
    case TypeId::kFloat:
      return BindSimd<Sign<float>>();
    case TypeId::kDouble:
      return BindSimd<Sign<double>>();
    case TypeId::kDecimal:
      return BindDecimalSign(site.type);
    default:
      return std::nullopt;
  }
}

}  // namespace

void RegisterSigns(FunctionRegistry& registry) {
  registry.Add("+", 1, BindPlus);
  registry.Add("-", 1, BindMinus);
  registry.Add("ABS", 1, BindAbs);
  registry.Add("SIGN", 1, BindSign);
}

}  // namespace millrace
