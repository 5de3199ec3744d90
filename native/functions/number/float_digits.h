// The decimal digits that Double.toString and Float.toString choose, which changed in JDK 19.
#pragma once

#include <cstdint>

#include "core/settings.h"

namespace millrace {

// digits * 10^exponent. `digits` is below 10^19, and ends in a zero only if Java prints that zero.
struct FloatDigits {
  uint64_t digits;
  int exponent;
};

// Of the magnitude. With the sign, it is the value of BigDecimal.valueOf. Requires: finite.
FloatDigits DigitsOf(double value, const JvmTraits& jvm);
FloatDigits DigitsOf(float value, const JvmTraits& jvm);

}  // namespace millrace
