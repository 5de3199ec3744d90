// Holds the product of any two magnitudes of 38 digits, and the sum of two such products.
#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>

#include "core/type.h"

namespace millrace {

struct UInt256 {
  // Requires: both are below 2^127.
  static UInt256 Product(UInt128 a, UInt128 b) {
    const auto low = [](UInt128 value) -> UInt128 { return static_cast<uint64_t>(value); };
    const UInt128 middle = (a >> 64) * low(b) + low(a) * (b >> 64);
    return UInt256{(a >> 64) * (b >> 64), low(a) * low(b)} + UInt256{middle >> 64, middle << 64};
  }

  friend bool operator==(const UInt256&, const UInt256&) = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): the check takes the comparison with 0 for a pointer.
  friend auto operator<=>(const UInt256&, const UInt256&) = default;

  UInt256 operator+(UInt256 other) const {
    const UInt128 sum = low + other.low;
    return {high + other.high + (sum < low ? 1 : 0), sum};
  }
  UInt256 operator-(UInt256 other) const {
    return {high - other.high - (low < other.low ? 1 : 0), low - other.low};
  }

  // Becomes the quotient, and returns the remainder. Requires: 0 < divisor < 2^127.
  UInt128 DivideBy(UInt128 divisor) {
    const auto divide = [divisor](UInt128& value) {
      const UInt128 dividend = value;
      value = dividend < divisor ? 0 : dividend / divisor;
      return dividend - value * divisor;
    };
    if (high == 0) return divide(low);
    UInt128 remainder = divide(high);
    // Brings down as many bits at a time as fit beside the remainder.
    const int room = std::countl_zero(static_cast<uint64_t>(divisor >> 64));
    for (int left = 128; left > 0; left -= room) {
      const int bits = std::min(left, room);
      UInt128 part = remainder << bits | low >> (128 - bits);
      remainder = divide(part);
      low = low << bits | part;
    }
    return remainder;
  }

  UInt128 high = 0;
  UInt128 low = 0;
};

}  // namespace millrace
