#include "functions/number/decimal.h"

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>

#include "core/errors.h"
#include "functions/number/digits.h"
#include "functions/number/uint256.h"

namespace millrace {
namespace {

// A division is quickest by a number of 64 bits.
constexpr int kDigitsPerDivision = 19;

UInt128 Power(int exponent) { return static_cast<UInt128>(kPowersOfTen[exponent]); }

int DigitCount(UInt128 value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  const auto bits =
      high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(value));
  const auto least = static_cast<int>(bits * 1233 / 4096);  // The logarithm of 2.
  return least + (value >= Power(least) ? 1 : 0);
}

UInt256 DivideHalfUp(UInt256 value, UInt128 divisor) {
  const UInt128 remainder = value.DivideBy(divisor);
  return value + UInt256{0, remainder * 2 >= divisor ? 1U : 0U};
}

std::optional<Int128> Round(bool negative, UInt256 magnitude, int from_scale, int precision,
                            int scale) {
  int dropped = from_scale - scale;
  if (dropped > 0) {
    // HALF_UP looks only at the highest of the dropped digits.
    for (; dropped > kDigitsPerDivision; dropped -= kDigitsPerDivision) {
      magnitude.DivideBy(Power(kDigitsPerDivision));
    }
    magnitude = DivideHalfUp(magnitude, Power(dropped));
  }
  if (magnitude == UInt256{}) return 0;
  const int added = std::max(-dropped, 0);
  if (added >= precision || magnitude >= UInt256{0, Power(precision - added)}) return std::nullopt;
  const auto value = static_cast<Int128>(magnitude.low * Power(added));
  return negative ? -value : value;
}

UInt256 MagnitudeAtScale(Decimal value, int scale) {
  return UInt256::Product(Magnitude(value.unscaled), Power(scale - value.scale));
}

bool LeavesRoomForACarry(Decimal value, int scale) {
  const int digits = kMaxDecimalPrecision - 1 - (scale - value.scale);
  return digits >= 0 && Magnitude(value.unscaled) < Power(digits);
}

// dividend * 10^shift. Requires: that has at most 76 digits.
UInt256 Shifted(UInt128 dividend, int shift) {
  const int first = std::max(shift - kMaxDecimalPrecision, 0);
  return UInt256::Product(dividend * Power(first), Power(shift - first));
}

}  // namespace

std::optional<Int128> RescaleDecimal(Decimal value, int precision, int scale) {
  if (value.scale == scale && FitsPrecision(value.unscaled, precision)) return value.unscaled;
  if (const int dropped = value.scale - scale; dropped > 0) {
    if (dropped > kMaxDecimalPrecision) return 0;
    const Int128 rounded = DropDigits<Rounding::kHalfUp>(value.unscaled, dropped);
    return FitsPrecision(rounded, precision) ? std::optional(rounded) : std::nullopt;
  }
  if (value.unscaled == 0) return 0;
  const int added = scale - value.scale;
  if (added >= precision || !FitsPrecision(value.unscaled, precision - added)) return std::nullopt;
  return value.unscaled * kPowersOfTen[added];
}

std::optional<Int128> AddDecimals(Decimal left, Decimal right, int precision, int scale) {
  const int common = std::max(left.scale, right.scale);
  if (LeavesRoomForACarry(left, common) && LeavesRoomForACarry(right, common)) {
    const Int128 sum = left.unscaled * kPowersOfTen[common - left.scale] +
                       right.unscaled * kPowersOfTen[common - right.scale];
    return RescaleDecimal({sum, common}, precision, scale);
  }
  const UInt256 a = MagnitudeAtScale(left, common);
  const UInt256 b = MagnitudeAtScale(right, common);
  const bool same_sign = (left.unscaled < 0) == (right.unscaled < 0);
  return Round((a < b ? right : left).unscaled < 0,
               same_sign ? a + b : std::max(a, b) - std::min(a, b), common, precision, scale);
}

std::optional<Int128> SubtractDecimals(Decimal left, Decimal right, int precision, int scale) {
  return AddDecimals(left, {-right.unscaled, right.scale}, precision, scale);
}

std::optional<Int128> MultiplyDecimals(Decimal left, Decimal right, int precision, int scale) {
  return Round((left.unscaled < 0) != (right.unscaled < 0),
               UInt256::Product(Magnitude(left.unscaled), Magnitude(right.unscaled)),
               left.scale + right.scale, precision, scale);
}

std::optional<Int128> DivideDecimals(Decimal left, Decimal right, int precision, int scale) {
  if (right.unscaled == 0) {
    throw UserError("java.lang.ArithmeticException",
                    left.unscaled == 0 ? "Division undefined" : "Division by zero");
  }
  const bool negative = (left.unscaled < 0) != (right.unscaled < 0);
  const UInt128 dividend = Magnitude(left.unscaled);
  const UInt128 divisor = Magnitude(right.unscaled);
  const int exact_scale = left.scale - right.scale;

  // While the shifted dividend has fewer than 38 digits, a quotient that is no tie is too far from
  // one for the first rounding to make it one.
  int shift = scale - exact_scale;
  if (shift < 0 || DigitCount(dividend) + shift >= kMaxDecimalPrecision) {
    // Gives a quotient of 38 digits.
    shift = kMaxDecimalPrecision + DigitCount(divisor) - DigitCount(dividend);
    if (Shifted(dividend, shift) >= UInt256::Product(divisor, Power(kMaxDecimalPrecision))) --shift;
  }
  return Round(negative, DivideHalfUp(Shifted(dividend, shift), divisor), exact_scale + shift,
               precision, scale);
}

int CompareDecimals(Decimal left, Decimal right) {
  const bool negative = left.unscaled < 0;
  if (negative != (right.unscaled < 0)) return negative ? -1 : 1;
  const int common = std::max(left.scale, right.scale);
  const auto order = MagnitudeAtScale(left, common) <=> MagnitudeAtScale(right, common);
  if (std::is_eq(order)) return 0;
  return std::is_lt(order) == negative ? 1 : -1;
}

double DecimalToDouble(Decimal value, int precision) {
  if (precision > Type::kMaxCompactDecimalPrecision) return NearestDouble(value);
  return static_cast<double>(static_cast<int64_t>(value.unscaled)) / kRealPowersOfTen[value.scale];
}

}  // namespace millrace
