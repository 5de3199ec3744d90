// Java's hashCode of numbers, booleans and times. The arithmetic is unsigned, so that it wraps.
#pragma once

#include <cstdint>

#include "core/type.h"

namespace millrace {

inline uint32_t BooleanHash(bool value) { return value ? 1231 : 1237; }

// Long.hashCode.
inline uint32_t Fold(uint64_t bits) { return static_cast<uint32_t>(bits ^ bits >> 32); }

// TimestampData.hashCode.
inline uint32_t TimestampHash(uint64_t millis, uint32_t nanos) { return 31 * Fold(millis) + nanos; }

// BigDecimal.hashCode.
inline uint32_t DecimalHash(Int128 unscaled, int scale) {
  const UInt128 magnitude = unscaled < 0 ? -static_cast<UInt128>(unscaled) : unscaled;
  uint32_t hash = 0;
  for (int shift = 96; shift >= 0; shift -= 32) {
    hash = 31 * hash + static_cast<uint32_t>(magnitude >> shift);
  }
  return 31 * (unscaled < 0 ? -hash : hash) + scale;
}

}  // namespace millrace
