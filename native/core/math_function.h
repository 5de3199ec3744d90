// The methods of java.lang.Math whose last bit depends on the JVM and its CPU, for Host::CallMath.
#pragma once

#include <cstdint>

namespace millrace {

// JvmMath.java has the same numbers.
enum class MathFunction : uint8_t {
  kExp = 0,
  kLog = 1,
  kLog10 = 2,
  kSin = 3,
  kCos = 4,
  kTan = 5,
  kAsin = 6,
  kAcos = 7,
  kAtan = 8,
  kSinh = 9,
  kCosh = 10,
  kTanh = 11,
  // These take two operands.
  kPow = 12,
  kAtan2 = 13,
};

}  // namespace millrace
