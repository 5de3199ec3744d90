// The digits of dates and times.
#pragma once

#include <cstdint>

#include "functions/ascii.h"

namespace millrace {

// Requires: exponent <= 9.
constexpr uint32_t TenToThe(int exponent) {
  constexpr uint32_t kPowers[] = {1,       10,        100,        1000,        10'000,
                                  100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};
  return kPowers[exponent];
}

// Each returns the end of what it wrote. Requires: value < 100.
inline char* WriteTwoDigits(uint32_t value, char* out) {
  const uint32_t tens = value * 103 >> 10;
  out[0] = static_cast<char>('0' + tens);
  out[1] = static_cast<char>('0' + value - 10 * tens);
  return out + 2;
}

// Only the last `count`.
inline char* WriteDigits(uint64_t value, int count, char* out) {
  for (int i = count; i-- > 0; value /= 10) out[i] = static_cast<char>('0' + value % 10);
  return out + count;
}

inline char* WriteAtLeastDigits(uint64_t value, int count, char* out) {
  int needed = 1;
  for (uint64_t rest = value; rest >= 10; rest /= 10) ++needed;
  return WriteDigits(value, needed > count ? needed : count, out);
}

// Negative unless both are digits.
inline int ReadTwoDigits(const char* text) {
  return IsAsciiDigit(text[0]) && IsAsciiDigit(text[1]) ? (text[0] - '0') * 10 + (text[1] - '0')
                                                        : -10'000;
}

}  // namespace millrace
