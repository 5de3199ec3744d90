// + - * / and MOD whose result is a DECIMAL. Flink counterparts: ScalarOperatorGens, which leaves
// each operand its own scale, and DecimalDataUtils.
#include <algorithm>

#include "functions/number/decimal.h"
#include "functions/number/digits.h"
#include "functions/number/families.h"
#include "functions/number/numbers.h"
#include "functions/number/simd_kernel.h"
#include "functions/number/uint256.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

int ScaleOf(const CallSite& site, size_t operand) {
  return WideDecimal(site.operand_type(operand)).scale;
}

bool IsExactCall(const CallSite& site) {
  return site.type.id == TypeId::kDecimal && IsExactNumber(site.operand_type(0)) &&
         IsExactNumber(site.operand_type(1));
}

// Whether the operands fit 64 bits, and a result of the given scale needs no rounding.
bool IsPlainCall(const CallSite& site, int scale) {
  return IsExactCall(site) && site.type.scale == scale &&
         site.operand_type(0).layout() != Layout::kBits128 &&
         site.operand_type(1).layout() != Layout::kBits128;
}

MaybeBinding WithLongOperands(Binding binding, const CallSite& site) {
  const auto as_long = [](const Type& type) {
    return IsInteger(type) ? Type::Of(TypeId::kBigInt) : type;
  };
  return WithOperandTypes(std::move(binding), site,
                          {as_long(site.operand_type(0)), as_long(site.operand_type(1))});
}

// `body` makes the unscaled result of two int64_t.
template <typename Body>
MaybeBinding BindPlain(const CallSite& site, Body body) {
  const auto checked = [body, limit = Magnitude(kPowersOfTen[site.type.precision])](int64_t left,
                                                                                    int64_t right) {
    const Int128 result = body(left, right);
    return Magnitude(result) < limit ? std::optional(result) : std::nullopt;
  };
  return WithLongOperands(NarrowResult(BindRows(checked), site.type), site);
}

template <int kSign>
MaybeBinding BindPlainSum(const CallSite& site) {
  const int left = ScaleOf(site, 0);
  const int right = ScaleOf(site, 1);
  const int scale = std::max(left, right);
  if (!IsPlainCall(site, scale)) return std::nullopt;
  if (left == right && site.type.layout() == Layout::kBits64) {
    // Here Flink does not look at the precision.
    return WithLongOperands(
        kSign > 0 ? BindSimd<WrappingAdd<int64_t>>() : BindSimd<WrappingSubtract<int64_t>>(), site);
  }
  return BindPlain(site, [l = static_cast<int64_t>(kPowersOfTen[scale - left]),
                          r = static_cast<int64_t>(kSign * kPowersOfTen[scale - right])](
                             int64_t a, int64_t b) { return Int128{a} * l + Int128{b} * r; });
}

MaybeBinding BindPlainProduct(const CallSite& site) {
  if (!IsPlainCall(site, ScaleOf(site, 0) + ScaleOf(site, 1))) return std::nullopt;
  return BindPlain(site, [](int64_t a, int64_t b) { return Int128{a} * b; });
}

// `body` takes two Decimals and the precision and scale of the result.
template <typename Body>
MaybeBinding BindDecimals(const CallSite& site, Body body, KernelTraits traits) {
  if (!IsExactCall(site)) return std::nullopt;
  const Type left = WideDecimal(site.operand_type(0));
  const Type right = WideDecimal(site.operand_type(1));
  Binding binding = BindRows(
      [body, l = left.scale, r = right.scale, p = site.type.precision, s = site.type.scale](
          Int128 a, Int128 b) {
        return body({a, l}, {b, r}, p, s);
      },
      traits);
  return WithOperandTypes(NarrowResult(std::move(binding), site.type), site, {left, right});
}

template <auto kOperation>
MaybeBinding BindRing(const CallSite& site) {
  return BindDecimals(site, kOperation, {});
}

MaybeBinding BindDivide(const CallSite& site) {
  const Literal* divisor = site.literal(1);
  return BindDecimals(site, DivideDecimals,
                      {.can_fail = divisor == nullptr || divisor->integer() == 0});
}

// Leaves to BigDecimal a zero divisor, and a quotient of over 38 digits, which it mostly refuses.
Partial<Int128> Remainder(Decimal left, Decimal right, int precision, int scale) {
  if (right.unscaled == 0) return kLeaveToJvm;
  const int common = std::max(left.scale, right.scale);
  const auto aligned = [common](Decimal value) {
    return UInt256::Product(Magnitude(value.unscaled), kPowersOfTen[common - value.scale]);
  };
  UInt256 quotient = aligned(left);
  const UInt256 divisor = aligned(right);
  if (quotient < divisor) return RescaleDecimal(left, precision, scale);
  // One of the two kept its 38 digits, so the smaller has no more.
  const auto rest = static_cast<Int128>(quotient.DivideBy(divisor.low));
  if (quotient >= UInt256{0, Magnitude(kPowersOfTen.back())}) return kLeaveToJvm;
  return RescaleDecimal({left.unscaled < 0 ? -rest : rest, common}, precision, scale);
}

MaybeBinding BindMod(const CallSite& site) {
  return BindDecimals(site, Remainder, {.can_fail = true, .can_defer = true});
}

}  // namespace

void RegisterDecimalArithmetic(FunctionRegistry& registry) {
  registry.Add("+", 2, BindPlainSum<1>);
  registry.Add("+", 2, BindRing<AddDecimals>);
  registry.Add("-", 2, BindPlainSum<-1>);
  registry.Add("-", 2, BindRing<SubtractDecimals>);
  registry.Add("*", 2, BindPlainProduct);
  registry.Add("*", 2, BindRing<MultiplyDecimals>);
  registry.Add("/", 2, BindDivide);
  registry.Add("/INT", 2, BindDivide);
  registry.Add("MOD", 2, BindMod);
}

}  // namespace millrace
