// Cuts decimal digits off exact numbers, and finds the floats that are nearest to them.
#pragma once

#include <array>
#include <cstdint>

#include "functions/number/decimal.h"
#include "functions/number/fixed_divisor.h"

namespace millrace {

// As Java's RoundingMode.
enum class Rounding : uint8_t { kDown, kHalfUp, kFloor, kCeiling };

inline constexpr auto kTenDivisors = [] {
  std::array<FixedDivisor, Type::kMaxCompactDecimalPrecision + 1> divisors;
  for (size_t i = 0; i < divisors.size(); ++i) {
    divisors[i] = FixedDivisor(static_cast<uint64_t>(kPowersOfTen[i]));
  }
  return divisors;
}();

// Those that a double holds exactly.
inline constexpr auto kRealPowersOfTen = [] {
  std::array<double, 23> powers{};
  for (size_t i = 0; i < powers.size(); ++i) powers[i] = static_cast<double>(kPowersOfTen[i]);
  return powers;
}();

inline UInt128 Magnitude(Int128 value) {
  const auto sign = static_cast<UInt128>(value >> 127);
  return (static_cast<UInt128>(value) ^ sign) - sign;
}

// value / 10^count. Requires: 0 <= count <= 38.
template <Rounding kMode>
Int128 DropDigits(Int128 value, int count) {
  const auto sign = static_cast<UInt128>(value >> 127);
  const auto unit = static_cast<UInt128>(kPowersOfTen[count]);
  UInt128 magnitude = Magnitude(value);
  if constexpr (kMode == Rounding::kHalfUp) magnitude += unit / 2;
  if constexpr (kMode == Rounding::kFloor) magnitude += (unit - 1) & sign;
  if constexpr (kMode == Rounding::kCeiling) magnitude += (unit - 1) & ~sign;
  const bool small =
      magnitude <= FixedDivisor::kMaxOperand && count <= Type::kMaxCompactDecimalPrecision;
  magnitude =
      small ? kTenDivisors[count].Quotient(static_cast<uint64_t>(magnitude)) : magnitude / unit;
  return static_cast<Int128>((magnitude ^ sign) - sign);
}

// BigDecimal.doubleValue and floatValue. They take any scale.
double NearestDouble(Decimal value);
float NearestFloat(Decimal value);

}  // namespace millrace
