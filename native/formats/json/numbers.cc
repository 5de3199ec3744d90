#include "formats/json/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "functions/ascii.h"
#include "functions/json/scalar_text.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/time/digits.h"

namespace millrace::json {
namespace {

std::string_view Mantissa(std::string_view number) {
  return {number.begin(), std::ranges::find_if(number, [](char c) { return c > '9'; })};
}

bool IsZero(std::string_view number) {
  return std::ranges::none_of(Mantissa(number), [](char c) { return c > '0'; });
}

// Integers and BigDecimals have no negative zero.
bool LosesSign(std::string_view number, const DecodeOptions& options) {
  return options.tree && number[0] == '-' && IsZero(number) &&
         (options.big_decimals || !IsReal(number));
}

}  // namespace

const char* ScanLongInteger(const char* at, int64_t& value) {
  const char* digits = *at == '-' ? at + 1 : at;
  if (digits[0] == '0' && IsAsciiDigit(digits[1])) return nullptr;
  const auto first = Load<uint64_t>(digits);
  const auto second = Load<uint64_t>(digits + 8);
  if (const int more = CountDigits(second); CountDigits(first) == 8 && more < 8) {
    value = ValueOfDigits(first, 8);
    if (more > 0) value = value * TenToThe(more) + ValueOfDigits(second, more);
    if (digits != at) value = -value;
    return digits + 8 + more;
  }
  const auto [end, error] = std::from_chars(at, digits + 20, value);
  return error == std::errc() ? end : nullptr;
}

std::optional<int64_t> ParseLong(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

bool IsReal(std::string_view number) {
  return std::ranges::any_of(number, [](char c) { return c == '.' || c > '9'; });
}

bool OverflowsTree(std::string_view number, const DecodeOptions& options) {
  return options.reals_overflow && IsReal(number) &&
         !std::isfinite(ParseDouble(number).value_or(HUGE_VAL));
}

std::optional<int64_t> WholePartOf(std::string_view number, int64_t least, int64_t most,
                                   const DecodeOptions& options) {
  // So short a number has the same whole part as the nearest double, if that is below the limit.
  constexpr size_t kLongestExact = 16;
  const bool exact = options.tree && options.big_decimals;
  if (!IsReal(number) || (exact && Mantissa(number).size() > kLongestExact)) return std::nullopt;
  const std::optional<double> value = ParseDouble(number);
  if (!value || std::abs(*value) >= (exact ? 1e15 : 0x1p63) ||
      *value < static_cast<double>(least) || *value > static_cast<double>(most)) {
    return std::nullopt;
  }
  return static_cast<int64_t>(*value);
}

std::optional<double> DoubleOf(std::string_view number, const DecodeOptions& options) {
  return LosesSign(number, options) ? 0.0 : ParseDouble(number);
}

std::optional<float> FloatOf(std::string_view number, const DecodeOptions& options) {
  if (LosesSign(number, options)) return 0.0F;
  if (!options.tree || options.big_decimals || !IsReal(number)) return ParseFloat(number);
  const std::optional<double> wide = ParseDouble(number);
  return wide ? std::optional(static_cast<float>(*wide)) : std::nullopt;
}

void AppendStrippedDecimal(std::string_view number, TextBuffer& out) {
  if (IsZero(number)) return out.Append('0');
  std::string_view digits = Mantissa(number);
  int64_t exponent = 0;
  if (digits.size() < number.size()) {
    exponent = ParseLong(number.substr(digits.size() + 1)).value_or(0);
  }
  for (bool whole = digits.find('.') == digits.npos; digits.back() <= '0';) {
    exponent += whole ? 1 : 0;
    whole = whole || digits.back() == '.';
    digits.remove_suffix(1);
  }
  if (exponent == 0) return AppendBigDecimal(digits, out);
  std::array<char, kMaxNumberBytes + 1 + kMaxIntegerText> text;  // NOLINT(*-member-init)
  AppendBigDecimal(
      {text.data(), WriteInteger(exponent, PutText("e", PutText(digits, text.data())))}, out);
}

}  // namespace millrace::json
