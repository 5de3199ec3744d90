// JSON numbers as the values that Flink's decoders make of them.
// The conventions are those of scanner.h.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/unaligned.h"
#include "formats/byte_buffer.h"
#include "formats/json/decode_options.h"
#include "formats/json/scanner.h"
#include "functions/number/float_text.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

// How many of eight characters are digits, from the first on.
inline int CountDigits(uint64_t characters) {
  const uint64_t digits = characters ^ 0x3030303030303030U;
  return std::countr_zero(((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U) / 8;
}

// Requires: the first `count` characters, from 1 to 8, are digits.
inline uint32_t ValueOfDigits(uint64_t characters, int count) {
  uint64_t digits = (characters ^ 0x3030303030303030U) << (64 - 8 * count);
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFU;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFFU;
  return static_cast<uint32_t>(digits * 10000 + (digits >> 32));
}

// ScanInteger for any sign and length.
const char* ScanLongInteger(const char* at, int64_t& value);

// Refuses a number with a fraction or an exponent.
[[gnu::always_inline]] inline const char* ScanInteger(const char* at, int64_t& value) {
  // Up to seven digits are converted at once, so that their number costs no branch.
  const auto characters = Load<uint64_t>(at);
  const int count = CountDigits(characters);
  if (count == 0 || count == 8 || (*at == '0' && count > 1)) {
    at = ScanLongInteger(at, value);
    if (at == nullptr) return nullptr;
  } else {
    value = ValueOfDigits(characters, count);
    at += count;
  }
  return *at == '.' || (*at | ' ') == 'e' ? nullptr : at;
}

// Boolean.parseBoolean.
inline bool SaysTrue(std::string_view text) {
  return text.size() == 4 && (Load<uint32_t>(text.data()) | 0x20202020U) == Load<uint32_t>("true");
}

// Long.parseLong, of ASCII.
std::optional<int64_t> ParseLong(std::string_view text);

// Whether a JSON number has a fraction or an exponent.
bool IsReal(std::string_view number);

// Whether Flink's tree holds a JSON number as an infinity, even where it has BigDecimals.
bool OverflowsTree(std::string_view number, const DecodeOptions& options);

// These take a JSON number. The first drops its fraction, and requires that it lies within the
// bounds even with that.
std::optional<int64_t> WholePartOf(std::string_view number, int64_t least, int64_t most,
                                   const DecodeOptions& options);
std::optional<double> DoubleOf(std::string_view number, const DecodeOptions& options);
std::optional<float> FloatOf(std::string_view number, const DecodeOptions& options);

// As Jackson writes it: what JSON has no number for is quoted.
template <typename Float>
void AppendFloat(char* (*print)(Float, const JvmTraits&, char*), Float value, const JvmTraits& jvm,
                 ByteBuffer& out) {
  if (!std::isfinite(value)) out.Append('"');
  out.Commit(print(value, jvm, out.Reserve(kMaxFloatTextSize)));
  if (!std::isfinite(value)) out.Append('"');
}

// BigDecimal.toString after stripTrailingZeros. Requires: ScanNumber accepts `number`.
void AppendStrippedDecimal(std::string_view number, TextBuffer& out);

// The end of a plain decimal without the zeros that end its fraction, or a bare point.
inline char* TrimFraction(char* begin, char* end) {
  const std::string_view text(begin, end);
  if (text.find('.') == std::string_view::npos) return end;
  const size_t last = text.find_last_not_of('0');
  return begin + (text[last] == '.' ? last : last + 1);
}

}  // namespace millrace::json
