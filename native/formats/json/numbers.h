// JSON numbers as values, where Flink's streaming and tree decoders surely give the same one.
// The conventions are those of scanner.h.
#pragma once

#include <bit>
#include <cstdint>

#include "core/type.h"
#include "core/unaligned.h"
#include "formats/json/scanner.h"

namespace millrace::json {

// ScanInteger for any sign and length.
const char* ScanLongInteger(const char* at, int64_t& value);

// Stops before a fraction or an exponent, which no caller accepts as the next token.
inline const char* ScanInteger(const char* at, int64_t& value) {
  // Up to seven digits are converted at once, so that their number costs no branch.
  uint64_t digits = Load<uint64_t>(at) ^ 0x3030303030303030U;
  const uint64_t others = ((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U;
  const int count = std::countr_zero(others) / 8;
  if (count == 0 || count == 8 || (*at == '0' && count > 1)) return ScanLongInteger(at, value);
  digits <<= 64 - 8 * count;
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFU;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFFU;
  value = static_cast<uint32_t>(digits * 10000 + (digits >> 32));
  return at + count;
}

const char* ScanFloating(const char* at, double& value);
const char* ScanFloating(const char* at, float& value);

// Rounds half up to the type's scale. Refuses a value that overflows its precision.
const char* ScanDecimal(const char* at, const Type& type, Int128& unscaled);

}  // namespace millrace::json
