// + - * / and MOD of primitive numbers. Flink counterpart: ScalarOperatorGens, which casts both
// operands to the result's type, except for MOD's dividend.
#include <algorithm>
#include <cmath>

#include "functions/number/families.h"
#include "functions/number/fixed_divisor.h"
#include "functions/number/numbers.h"
#include "functions/number/result_cast.h"
#include "functions/number/simd_kernel.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

enum class Part : uint8_t { kQuotient, kRemainder };

template <typename Operation>
MaybeBinding BindRing(const CallSite& site) {
  if (!IsNumber(site.type)) return std::nullopt;
  return WithOperandTypes(
      ForPrimitive(site.type, []<typename T>(T) { return BindSimd<Wrap<Operation, T>>(); }), site,
      {site.type, site.type});
}

UserError DivisionByZero() { return {"java.lang.ArithmeticException", "/ by zero"}; }

template <Part kPart, typename T>
T PartOf(T dividend, T divisor, T quotient) {
  if constexpr (kPart == Part::kQuotient) return quotient;
  return WrappingSubtract(dividend, Wrap<std::multiplies<>>(quotient, divisor));
}

// Only floats have a vector division, and a double's is exact enough. Gives junk for a zero.
template <Part kPart>
int32_t DivideInts(int32_t dividend, int32_t divisor) {
  const int32_t flip = divisor == -1 ? -1 : 0;
  const int32_t safe = divisor + (divisor == 0 ? 1 : 0) + (flip & 2);
  const auto quotient = static_cast<int32_t>(static_cast<double>(dividend) / safe);
  return PartOf<kPart>(dividend, divisor, WrappingSubtract(quotient ^ flip, flip));
}

Binding FailingAtZeroInt(Binding division) {
  return {[divide = std::move(division.kernel)](KernelCall& call) {
            divide(call);
            const Reader<int32_t> divisors(call.operands[1]);
            const auto zero = std::ranges::find_if(call.rows, [&](uint32_t row) {
              return divisors(row) == 0 && !call.result.IsNull(row);
            });
            if (zero != call.rows.end())
              call.Fail(*zero, std::make_exception_ptr(DivisionByZero()));
          },
          {.can_fail = true}};
}

template <Part kPart>
int64_t DivideLongs(int64_t dividend, int64_t divisor) {
  if (divisor == 0) throw DivisionByZero();
  return PartOf<kPart>(dividend, divisor,
                       divisor == -1 ? WrappingSubtract<int64_t>(0, dividend) : dividend / divisor);
}

// Negates `value` if `sign` is negative.
uint64_t TimesSign(uint64_t value, int64_t sign) {
  const auto mask = static_cast<uint64_t>(sign >> 63);
  return (value ^ mask) - mask;
}

template <Part kPart>
Binding BindLongsByConstant(int64_t constant) {
  const FixedDivisor fixed(TimesSign(constant, constant));
  return BindSimd([fixed](int64_t dividend, int64_t divisor) {
    const uint64_t magnitude = fixed.Quotient(TimesSign(dividend, dividend));
    return PartOf<kPart>(dividend, divisor,
                         static_cast<int64_t>(TimesSign(magnitude, dividend ^ divisor)));
  });
}

// `computed` is INT or BIGINT. Requires: the divisor is an integer no wider than that.
template <Part kPart>
Binding BindIntegerDivision(TypeId computed, const Literal* divisor) {
  const int64_t constant = divisor == nullptr ? 0 : static_cast<int64_t>(divisor->integer());
  if (computed == TypeId::kBigInt) {
    return constant != 0 ? BindLongsByConstant<kPart>(constant)
                         : BindRows<DivideLongs<kPart>>({.can_fail = true});
  }
  const Binding division = BindSimd<DivideInts<kPart>>();
  return constant != 0 ? division : FailingAtZeroInt(division);
}

template <typename T>
T DivideFloats(T dividend, T divisor) {
  return dividend / divisor;
}

template <typename T>
T FloatRemainder(T dividend, T divisor) {
  return std::fmod(dividend, divisor);
}

MaybeBinding ComputedAs(TypeId computed, Binding binding, const CallSite& site) {
  return WithOperandTypes(WithResultType(std::move(binding), computed, site.type), site,
                          {Type::Of(computed), Type::Of(computed)});
}

MaybeBinding BindDivide(const CallSite& site) {
  const TypeId result = site.type.id;
  if (result == TypeId::kFloat) return ComputedAs(result, BindSimd<DivideFloats<float>>(), site);
  if (result == TypeId::kDouble) return ComputedAs(result, BindSimd<DivideFloats<double>>(), site);
  const TypeId computed = std::max(result, TypeId::kInt);
  if (!IsInteger(site.type) || site.operand_type(1).id > result ||
      (computed != result && site.operand_type(0).id > result)) {
    return std::nullopt;
  }
  return ComputedAs(computed, BindIntegerDivision<Part::kQuotient>(computed, site.literal(1)),
                    site);
}

// The result has the divisor's type. A DECIMAL dividend is first cut to a BIGINT.
MaybeBinding BindMod(const CallSite& site) {
  const Type& dividend = site.operand_type(0);
  const bool cut = dividend.id == TypeId::kDecimal;
  if (site.operand_type(1).id != site.type.id || (cut && !IsInteger(site.type)))
    return std::nullopt;
  switch (const TypeId computed =
              std::max({cut ? TypeId::kBigInt : dividend.id, site.type.id, TypeId::kInt})) {
    case TypeId::kInt:
    case TypeId::kBigInt:
      return ComputedAs(computed, BindIntegerDivision<Part::kRemainder>(computed, site.literal(1)),
                        site);
    case TypeId::kFloat:
      return ComputedAs(computed, BindRows<FloatRemainder<float>>(), site);
    case TypeId::kDouble:
      return ComputedAs(computed, BindRows<FloatRemainder<double>>(), site);
    default:
      return std::nullopt;
  }
}

}  // namespace

void RegisterArithmetic(FunctionRegistry& registry) {
  registry.Add("+", 2, BindRing<std::plus<>>);
  registry.Add("-", 2, BindRing<std::minus<>>);
  registry.Add("*", 2, BindRing<std::multiplies<>>);
  registry.Add("/", 2, BindDivide);
  registry.Add("/INT", 2, BindDivide);
  registry.Add("MOD", 2, BindMod);
}

}  // namespace millrace
