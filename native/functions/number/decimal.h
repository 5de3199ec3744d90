// DECIMAL arithmetic. Flink counterparts: DecimalDataUtils and DecimalData.fromBigDecimal.
// A result is computed exactly, rounded HALF_UP to the scale asked for, and is nullopt, which
// stands for NULL, if it then has more digits than the precision asked for.
#pragma once

#include <array>
#include <optional>

#include "core/type.h"

namespace millrace {

inline constexpr int kMaxDecimalPrecision = 38;

inline constexpr auto kPowersOfTen = [] {
  std::array<Int128, kMaxDecimalPrecision + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// unscaled / 10^scale, of at most 38 digits.
struct Decimal {
  Int128 unscaled;
  int scale;
};

inline bool FitsPrecision(Int128 unscaled, int precision) {
  return unscaled < kPowersOfTen[precision] && unscaled > -kPowersOfTen[precision];
}

// Each returns the unscaled result. Only RescaleDecimal takes a scale outside 0..38.
std::optional<Int128> RescaleDecimal(Decimal value, int precision, int scale);
std::optional<Int128> AddDecimals(Decimal left, Decimal right, int precision, int scale);
std::optional<Int128> SubtractDecimals(Decimal left, Decimal right, int precision, int scale);
std::optional<Int128> MultiplyDecimals(Decimal left, Decimal right, int precision, int scale);
// Rounds to 38 significant digits first. Throws UserError if `right` is zero.
std::optional<Int128> DivideDecimals(Decimal left, Decimal right, int precision, int scale);

// -1, 0 or 1.
int CompareDecimals(Decimal left, Decimal right);

// Up to 18 digits of `precision`, Flink divides two doubles. Beyond, it takes the nearest double.
double DecimalToDouble(Decimal value, int precision);

}  // namespace millrace
