// + - * / and MOD of numbers. Flink counterpart: ScalarOperatorGens.
#include <type_traits>

#include "functions/number/decimal.h"
#include "functions/number/families.h"
#include "functions/number/numbers.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

template <typename T>
T Negate(T value) {
  return static_cast<T>(-static_cast<WrappingType<T>>(value));
}

[[noreturn]] void FailDivision() { throw UserError("java.lang.ArithmeticException", "/ by zero"); }

template <typename T>
T Divide(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    if (right == 0) FailDivision();
    if (right == -1) return Negate(left);
  }
  return static_cast<T>(left / right);
}

template <typename T>
T Remainder(int64_t left, T right) {
  if (right == 0) FailDivision();
  return right == -1 ? T{0} : static_cast<T>(left % right);
}

KernelTraits DivisionTraits(const CallSite& site) {
  const Literal* divisor = site.literal(1);
  const bool safe = divisor != nullptr && divisor->integer() != 0;
  return {.can_fail = !safe && !IsFloating(site.type)};
}

bool HasExactOperands(const CallSite& site) {
  return IsExactNumber(site.operand_type(0)) && IsExactNumber(site.operand_type(1));
}

// `body` takes two Decimals and the precision and scale of the result.
template <typename Body>
MaybeBinding BindDecimals(const CallSite& site, Body body, KernelTraits traits) {
  if (site.type.id != TypeId::kDecimal || !HasExactOperands(site)) return std::nullopt;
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

template <typename Operation, auto kOfDecimals>
MaybeBinding BindRing(const CallSite& site) {
  if (site.type.id == TypeId::kDecimal) return BindDecimals(site, kOfDecimals, {});
  if (!IsNumber(site.type)) return std::nullopt;
  return WithOperandTypes(
      ForPrimitive(site.type, []<typename T>(T) { return BindRows<Wrap<Operation, T>>(); }), site,
      {site.type, site.type});
}

// The usual product: of operands that fit 64 bits, and with nothing to round.
MaybeBinding BindPlainDecimalProduct(const CallSite& site) {
  const Type& left = site.operand_type(0);
  const Type& right = site.operand_type(1);
  if (site.type.id != TypeId::kDecimal || !HasExactOperands(site) ||
      left.layout() != Layout::kBits64 || right.layout() != Layout::kBits64 ||
      site.type.scale != WideDecimal(left).scale + WideDecimal(right).scale) {
    return std::nullopt;
  }
  const auto multiply = [precision = site.type.precision](int64_t a, int64_t b) {
    const Int128 product = Int128{a} * b;
    return FitsPrecision(product, precision) ? std::optional(product) : std::nullopt;
  };
  return NarrowResult(BindRows(multiply), site.type);
}

MaybeBinding BindDivide(const CallSite& site) {
  const KernelTraits traits = DivisionTraits(site);
  if (site.type.id == TypeId::kDecimal) return BindDecimals(site, DivideDecimals, traits);
  if (!IsNumber(site.type)) return std::nullopt;
  // A divisor that is no integer may become zero in the cast to the result's type.
  if (IsInteger(site.type) && site.operand_type(1).id > site.type.id) return std::nullopt;
  return WithOperandTypes(
      ForPrimitive(site.type, [&]<typename T>(T) { return BindRows<Divide<T>>(traits); }), site,
      {site.type, site.type});
}

// Leaves to BigDecimal a zero divisor, and a quotient that may be too long for it.
Partial<Int128> DecimalRemainder(Decimal left, Decimal right, int precision, int scale) {
  const int common = std::max(left.scale, right.scale);
  const auto dividend = RescaleDecimal(left, kMaxDecimalPrecision, common);
  const auto divisor = RescaleDecimal(right, kMaxDecimalPrecision, common);
  if (!dividend || !divisor || *divisor == 0) return kLeaveToJvm;
  return RescaleDecimal({*dividend % *divisor, common}, precision, scale);
}

MaybeBinding BindMod(const CallSite& site) {
  if (site.type.id == TypeId::kDecimal) {
    return BindDecimals(site, DecimalRemainder, {.can_fail = true, .can_defer = true});
  }
  // The result has the divisor's type, and the dividend keeps its own.
  if (!IsInteger(site.type) || !IsInteger(site.operand_type(0)) ||
      site.operand_type(1).id != site.type.id) {
    return std::nullopt;
  }
  const auto bind = [&]<typename T>(T) -> MaybeBinding {
    if constexpr (std::is_integral_v<T>) return BindRows<Remainder<T>>(DivisionTraits(site));
    return std::nullopt;
  };
  return WithOperandTypes(ForPrimitive(site.type, bind), site,
                          {Type::Of(TypeId::kBigInt), site.type});
}

bool KeepsType(const CallSite& site) {
  const Type& operand = site.operand_type(0);
  return operand.id == site.type.id && operand.layout() == site.type.layout() &&
         operand.scale == site.type.scale;
}

MaybeBinding BindNegate(const CallSite& site) {
  if (!KeepsType(site)) return std::nullopt;
  if (site.type.id != TypeId::kDecimal) {
    return ForPrimitive(site.type, []<typename T>(T) { return BindRows<Negate<T>>(); });
  }
  if (site.type.layout() == Layout::kBits64) return BindRows<Negate<int64_t>>();
  return BindRows([](Int128 value) { return -value; });
}

MaybeBinding BindUnaryPlus(const CallSite& site) {
  return KeepsType(site) ? MaybeBinding(Binding::Identity()) : std::nullopt;
}

}  // namespace

void RegisterArithmetic(FunctionRegistry& registry) {
  registry.Add("+", 2, BindRing<std::plus<>, AddDecimals>);
  registry.Add("-", 2, BindRing<std::minus<>, SubtractDecimals>);
  registry.Add("*", 2, BindPlainDecimalProduct);
  registry.Add("*", 2, BindRing<std::multiplies<>, MultiplyDecimals>);
  registry.Add("/", 2, BindDivide);
  registry.Add("/INT", 2, BindDivide);
  registry.Add("MOD", 2, BindMod);
  registry.Add("-", 1, BindNegate);
  registry.Add("+", 1, BindUnaryPlus);
}

}  // namespace millrace
