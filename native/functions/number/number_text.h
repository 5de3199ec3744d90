// Integers and decimals as text. Java counterparts: Long.toString, BigDecimal.toPlainString and
// the constructor of BigDecimal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/arena.h"
#include "functions/number/decimal.h"
#include "functions/row_kernel.h"

namespace millrace {

inline constexpr size_t kMaxIntegerText = 20;
inline constexpr size_t kMaxDecimalText = 41;

// Each returns the end of what it wrote. Requires: room for the longest text, which it may soil.
char* WriteInteger(int64_t value, char* to);
// With all digits of the scale and no exponent. Requires: the scale is within 0..38.
char* WriteDecimal(Decimal value, char* to);

std::string_view IntegerText(int64_t value, Arena& arena);

// The unscaled value, rounded HALF_UP. Nullopt if BigDecimal refuses the text, as for any space, or
// if the value exceeds the precision. Leaves to the JVM what may be a digit beyond ASCII, and an
// exponent beyond a million.
Partial<Int128> ParseBigDecimal(std::string_view text, int precision, int scale);

}  // namespace millrace
