// ROUND, TRUNCATE, FLOOR and CEIL of numbers. Flink counterparts: sround and struncate in
// SqlFunctionUtils, and DecimalDataUtils.
#include <algorithm>
#include <cmath>
#include <new>
#include <type_traits>

#include "functions/number/digits.h"
#include "functions/number/families.h"
#include "functions/number/float_digits.h"
#include "functions/number/float_text.h"
#include "functions/number/numbers.h"
#include "functions/number/result_cast.h"
#include "functions/number/simd_kernel.h"

namespace millrace {
namespace {

// Flink truncates a primitive number as a DECIMAL(38, 18).
constexpr int kTruncationScale = 18;

// BigDecimal may be unable to move its point so far, and throw.
bool IsAbsurd(int32_t places) { return places < -100'000'000 || places > 100'000'000; }

// The result's scale is at most `places`.
template <Rounding kMode>
Decimal KeepPlaces(Decimal value, int places) {
  const int dropped = value.scale - places;
  if (dropped <= 0) return value;
  if (dropped > kMaxDecimalPrecision) return {0, 0};
  return {DropDigits<kMode>(value.unscaled, dropped), places};
}

template <Rounding kMode>
Partial<int64_t> RoundInteger(int64_t value, int32_t places) {
  if (IsAbsurd(places)) return kLeaveToJvm;
  if (places >= 0) return value;
  const Decimal kept = KeepPlaces<kMode>({value, 0}, places);
  return static_cast<int64_t>(kept.unscaled * kPowersOfTen[-kept.scale]);
}

// Flink rounds a double's printed digits. They matter only close to where the result changes: for
// any other value, this gives the unscaled result.
template <Rounding kMode>
std::optional<int64_t> RoundWithoutDigits(double value, int32_t places) {
  // Below this limit, the digits and the product are off by less than the margin.
  constexpr int kMostPlaces = 15;
  constexpr double kLimit = 0x1p40;
  constexpr double kMargin = 0x1p-9;
  if (places < 0 || places > kMostPlaces) return std::nullopt;
  const double shifted =
      std::abs(value) * kRealPowersOfTen[places] + (kMode == Rounding::kHalfUp ? 0.5 : 0);
  const double whole = std::floor(shifted);
  const bool clear = shifted < kLimit && std::abs(shifted - whole - 0.5) < 0.5 - kMargin;
  if (!clear) return std::nullopt;
  return static_cast<int64_t>(std::copysign(whole, value));
}

// Nullopt where Flink throws, or may.
template <Rounding kMode>
std::optional<Decimal> RoundDigits(double value, int32_t places, const JvmTraits& jvm) {
  if (!std::isfinite(value) || IsAbsurd(places)) return std::nullopt;
  if constexpr (kMode == Rounding::kHalfUp) {
    const FloatDigits printed = DigitsOf(value, jvm);
    const Int128 digits = printed.digits;
    return KeepPlaces<kMode>({value < 0 ? -digits : digits, -printed.exponent}, places);
  } else {
    const auto unscaled = DoubleToDecimal(value, kMaxDecimalPrecision, kTruncationScale, jvm);
    if (!unscaled) return std::nullopt;
    return KeepPlaces<kMode>({*unscaled, kTruncationScale}, places);
  }
}

// ROUND takes the nearest FLOAT, and TRUNCATE the one nearest to the nearest DOUBLE.
template <Rounding kMode, typename T>
Partial<T> RoundFloating(KernelCall& call, double value, int32_t places) {
  constexpr bool kNearestFloat = kMode == Rounding::kHalfUp && std::is_same_v<T, float>;
  std::optional<Decimal> kept;
  if (const auto unscaled = RoundWithoutDigits<kMode>(value, places)) {
    if constexpr (!kNearestFloat) {
      return static_cast<T>(static_cast<double>(*unscaled) / kRealPowersOfTen[places]);
    }
    kept = {*unscaled, places};
  } else {
    kept = RoundDigits<kMode>(value, places, call.host.jvm());
  }
  if (!kept) return kLeaveToJvm;
  return static_cast<T>(kNearestFloat ? NearestFloat(*kept) : NearestDouble(*kept));
}

// Makes a binding of a value and the number of places serve a call that has only the value.
Binding WithNoPlaces(Binding binding) {
  binding.kernel = [kernel = std::move(binding.kernel)](KernelCall& call) {
    auto* operands = call.arena.Allocate<Vector>(2);
    new (&operands[0]) Vector(call.operands[0]);
    new (&operands[1]) Vector(Vector::Scalar(
        {.values = call.arena.AllocateZeroed<int32_t>(1), .layout = Layout::kBits32}));
    call.operands = {operands, 2};
    kernel(call);
  };
  return binding;
}

// `binding` takes a `computed` and an INT.
MaybeBinding WithPlaces(MaybeBinding binding, const CallSite& site, TypeId computed) {
  if (!binding) return std::nullopt;
  if (site.operands.size() == 1) {
    return WithOperandTypes(WithNoPlaces(std::move(*binding)), site, {Type::Of(computed)});
  }
  return WithOperandTypes(std::move(binding), site, {Type::Of(computed), Type::Of(TypeId::kInt)});
}

// Flink's result has `places` as its scale, whatever its type says. So a column can hold it only if
// the planner knew that number.
template <Rounding kMode>
MaybeBinding BindDecimalRounding(const CallSite& site, int32_t places) {
  const Type& from = site.operand_type(0);
  const Type& to = site.type;
  if (places >= from.scale) {
    const bool same = to.scale == from.scale && to.layout() == from.layout();
    return same ? MaybeBinding(Binding::Identity()) : std::nullopt;
  }
  if (IsAbsurd(places) || to.scale != std::max(places, 0)) return std::nullopt;
  const int dropped = from.scale - places;
  const int precision = std::min(1 + from.precision - from.scale + to.scale, kMaxDecimalPrecision);
  if (to.precision < precision) return std::nullopt;
  const auto round = [dropped, zeros = to.scale - places, precision](Int128 value) {
    if (dropped > kMaxDecimalPrecision) return std::optional<Int128>(0);
    const Int128 rounded = DropDigits<kMode>(value, dropped) * kPowersOfTen[zeros];
    return FitsPrecision(rounded, precision) ? std::optional(rounded) : std::nullopt;
  };
  std::vector<Type> types = {WideDecimal(from)};
  if (site.operands.size() == 2) types.push_back(site.operand_type(1));
  return WithOperandTypes(NarrowResult(BindRows(round), to), site, std::move(types));
}

// Nullopt unless it is known while planning.
std::optional<int32_t> PlacesOf(const CallSite& site) {
  if (site.operands.size() == 1) return 0;
  const Literal* places = site.literal(1);
  if (places == nullptr) return std::nullopt;
  return static_cast<int32_t>(places->integer());
}

template <Rounding kMode>
MaybeBinding BindRounding(const CallSite& site) {
  const TypeId id = site.type.id;
  if (site.operand_type(0).id != id ||
      (site.operands.size() == 2 &&
       (!IsInteger(site.operand_type(1)) || site.operand_type(1).id == TypeId::kBigInt))) {
    return std::nullopt;
  }
  const std::optional<int32_t> places = PlacesOf(site);
  if (id == TypeId::kDecimal) {
    return places ? BindDecimalRounding<kMode>(site, *places) : std::nullopt;
  }
  constexpr KernelTraits kPartial{.can_fail = true, .can_defer = true};
  if (IsFloating(site.type)) {
    return WithPlaces(id == TypeId::kFloat ? BindRows<RoundFloating<kMode, float>>(kPartial)
                                           : BindRows<RoundFloating<kMode, double>>(kPartial),
                      site, TypeId::kDouble);
  }
  // Flink's code to truncate a TINYINT or a SMALLINT does not compile.
  if (!IsInteger(site.type) || (kMode == Rounding::kDown && id < TypeId::kInt)) return std::nullopt;
  const bool total = places && !IsAbsurd(*places);
  if (total && *places >= 0) return Binding::Identity();
  return WithPlaces(WithResultType(BindRows<RoundInteger<kMode>>(total ? KernelTraits{} : kPartial),
                                   TypeId::kBigInt, site.type),
                    site, TypeId::kBigInt);
}

template <Rounding kMode, typename T>
T ToWhole(T value) {
  return kMode == Rounding::kFloor ? std::floor(value) : std::ceil(value);
}

template <Rounding kMode>
MaybeBinding BindToWhole(const CallSite& site) {
  const Type& from = site.operand_type(0);
  const Type& to = site.type;
  if (from.id != to.id) return std::nullopt;
  if (IsInteger(to)) return Binding::Identity();
  if (to.id == TypeId::kFloat) return BindSimd<ToWhole<kMode, float>>();
  if (to.id == TypeId::kDouble) return BindSimd<ToWhole<kMode, double>>();
  const int digits = std::min(from.precision - from.scale + 1, from.precision);
  if (to.id != TypeId::kDecimal || to.scale != 0 || to.precision < digits) return std::nullopt;
  const auto round = [scale = from.scale](Int128 value) { return DropDigits<kMode>(value, scale); };
  return WithOperandTypes(NarrowResult(BindRows(round), to), site, {WideDecimal(from)});
}

}  // namespace

void RegisterRounding(FunctionRegistry& registry) {
  registry.Add("ROUND", 1, 2, BindRounding<Rounding::kHalfUp>);
  registry.Add("TRUNCATE", 1, 2, BindRounding<Rounding::kDown>);
  registry.Add("FLOOR", 1, BindToWhole<Rounding::kFloor>);
  registry.Add("CEIL", 1, BindToWhole<Rounding::kCeiling>);
}

}  // namespace millrace
