#include "functions/number/decimal.h"

#include <algorithm>
#include <charconv>
#include <compare>
#include <cstdint>
#include <string>

#include "core/errors.h"

namespace millrace {
namespace {

// Holds the product of any two magnitudes of 38 digits, and the sum of two such products.
struct UInt256 {
  friend bool operator==(const UInt256&, const UInt256&) = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): the check takes the comparison with 0 for a pointer.
  friend auto operator<=>(const UInt256&, const UInt256&) = default;

  UInt128 high = 0;
  UInt128 low = 0;
};

UInt128 Low64(UInt128 value) { return static_cast<uint64_t>(value); }
UInt128 Magnitude(Int128 value) { return static_cast<UInt128>(value < 0 ? -value : value); }
UInt128 Power(int exponent) { return static_cast<UInt128>(kPowersOfTen[exponent]); }

int DigitCount(UInt128 value) {
  return static_cast<int>(std::ranges::upper_bound(kPowersOfTen, static_cast<Int128>(value)) -
                          kPowersOfTen.begin());
}

UInt256 Sum(UInt256 a, UInt256 b) {
  const UInt128 low = a.low + b.low;
  return {a.high + b.high + (low < a.low ? 1 : 0), low};
}

UInt256 Difference(UInt256 a, UInt256 b) {
  return {a.high - b.high - (a.low < b.low ? 1 : 0), a.low - b.low};
}

// Requires: both are below 2^127.
UInt256 Product(UInt128 a, UInt128 b) {
  const UInt128 middle = (a >> 64) * Low64(b) + Low64(a) * (b >> 64);
  return Sum({(a >> 64) * (b >> 64), Low64(a) * Low64(b)}, {middle >> 64, middle << 64});
}

// Replaces `value` with the quotient and returns the remainder. Requires: 0 < divisor < 2^127.
UInt128 DivideInPlace(UInt256& value, UInt128 divisor) {
  if (value.high == 0) {
    const UInt128 dividend = value.low;
    value.low /= divisor;
    return dividend - value.low * divisor;
  }
  UInt128 remainder = value.high % divisor;
  value.high /= divisor;
  // Brings down as many bits at a time as fit beside the remainder.
  const int room = divisor >> 64 == 0 ? 64 : __builtin_clzll(static_cast<uint64_t>(divisor >> 64));
  for (int left = 128; left > 0; left -= room) {
    const int bits = std::min(left, room);
    const UInt128 dividend = remainder << bits | value.low >> (128 - bits);
    value.low = value.low << bits | dividend / divisor;
    remainder = dividend % divisor;
  }
  return remainder;
}

UInt256 DivideHalfUp(UInt256 value, UInt128 divisor) {
  const UInt128 remainder = DivideInPlace(value, divisor);
  return remainder * 2 >= divisor ? Sum(value, {0, 1}) : value;
}

std::optional<Int128> Round(bool negative, UInt256 magnitude, int from_scale, int precision,
                            int scale) {
  int dropped = from_scale - scale;
  if (dropped > 0) {
    // HALF_UP looks only at the highest of the dropped digits.
    for (; dropped > kMaxDecimalPrecision; dropped -= kMaxDecimalPrecision) {
      DivideInPlace(magnitude, Power(kMaxDecimalPrecision));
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
  return Product(Magnitude(value.unscaled), Power(scale - value.scale));
}

// dividend * 10^shift. Requires: that has at most 76 digits.
UInt256 Shifted(UInt128 dividend, int shift) {
  const int first = std::max(shift - kMaxDecimalPrecision, 0);
  return Product(dividend * Power(first), Power(shift - first));
}

}  // namespace

std::optional<Int128> RescaleDecimal(Decimal value, int precision, int scale) {
  if (value.scale == scale && FitsPrecision(value.unscaled, precision)) return value.unscaled;
  return Round(value.unscaled < 0, {0, Magnitude(value.unscaled)}, value.scale, precision, scale);
}

std::optional<Int128> AddDecimals(Decimal left, Decimal right, int precision, int scale) {
  Int128 sum = 0;
  if (left.scale == right.scale && !__builtin_add_overflow(left.unscaled, right.unscaled, &sum) &&
      FitsPrecision(sum, kMaxDecimalPrecision)) {
    return RescaleDecimal({sum, left.scale}, precision, scale);
  }
  const int common = std::max(left.scale, right.scale);
  const UInt256 a = MagnitudeAtScale(left, common);
  const UInt256 b = MagnitudeAtScale(right, common);
  const bool same_sign = (left.unscaled < 0) == (right.unscaled < 0);
  return Round((a < b ? right : left).unscaled < 0,
               same_sign ? Sum(a, b) : Difference(std::max(a, b), std::min(a, b)), common,
               precision, scale);
}

std::optional<Int128> SubtractDecimals(Decimal left, Decimal right, int precision, int scale) {
  return AddDecimals(left, {-right.unscaled, right.scale}, precision, scale);
}

std::optional<Int128> MultiplyDecimals(Decimal left, Decimal right, int precision, int scale) {
  return Round((left.unscaled < 0) != (right.unscaled < 0),
               Product(Magnitude(left.unscaled), Magnitude(right.unscaled)),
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
    if (Shifted(dividend, shift) >= Product(divisor, Power(kMaxDecimalPrecision))) --shift;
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
  constexpr int kLargestExactPower = 22;
  const bool exact = Magnitude(value.unscaled) >> 53 == 0 && value.scale <= kLargestExactPower;
  if (exact || precision <= Type::kMaxCompactDecimalPrecision) {
    return static_cast<double>(static_cast<int64_t>(value.unscaled)) /
           static_cast<double>(kPowersOfTen[value.scale]);
  }
  const UInt128 magnitude = Magnitude(value.unscaled);
  const std::string low = std::to_string(static_cast<uint64_t>(magnitude % Power(19)));
  const std::string text = std::to_string(static_cast<uint64_t>(magnitude / Power(19))) +
                           std::string(19 - low.size(), '0') + low + "e-" +
                           std::to_string(value.scale);
  double nearest = 0;
  std::from_chars(text.data(), text.data() + text.size(), nearest);
  return value.unscaled < 0 ? -nearest : nearest;
}

}  // namespace millrace
