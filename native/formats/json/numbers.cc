#include "formats/json/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "functions/number/decimal.h"

namespace millrace::json {
namespace {

template <typename T>
const char* ScanNearest(const char* at, T& value) {
  const char* end = ScanNumber(at);
  if (end == nullptr || std::from_chars(at, end, value).ec != std::errc()) return nullptr;
  // The tree decoder drops the sign of some zeros.
  return value == 0 && std::signbit(value) ? nullptr : end;
}

}  // namespace

const char* ScanLongInteger(const char* at, int64_t& value) {
  const char* digits = *at == '-' ? at + 1 : at;
  if (digits[0] == '0' && IsDigit(digits[1])) return nullptr;
  const auto [end, error] = std::from_chars(at, digits + 20, value);
  return error == std::errc() ? end : nullptr;
}

const char* ScanFloating(const char* at, double& value) { return ScanNearest(at, value); }

const char* ScanFloating(const char* at, float& value) {
  // The tree decoder rounds twice.
  double wide = 0;
  if (ScanNearest(at, value) == nullptr) return nullptr;
  const char* end = ScanNearest(at, wide);
  return static_cast<float>(wide) == value ? end : nullptr;
}

const char* ScanDecimal(const char* at, const Type& type, Int128& unscaled) {
  const char* end = ScanNumber(at);
  if (end == nullptr) return nullptr;
  const bool negative = *at == '-';
  if (negative) ++at;
  const char* digits_end = std::find_if(at, end, [](char c) { return c == 'e' || c == 'E'; });
  int exponent = 0;
  if (digits_end != end)
    std::from_chars(digits_end + (digits_end[1] == '+' ? 2 : 1), end, exponent);

  // So many of the digits, followed by zeros if need be, make up the unscaled value.
  auto kept = (std::find(at, digits_end, '.') - at) + exponent + type.scale;
  const auto next_digit = [&] {
    if (at != digits_end && *at == '.') ++at;
    return at == digits_end ? 0 : *at++ - '0';
  };
  unscaled = 0;
  for (; kept > 0; --kept) {
    if (unscaled >= kPowersOfTen[type.precision - 1]) return nullptr;
    unscaled = unscaled * 10 + next_digit();
  }
  if (kept == 0 && next_digit() >= 5 && ++unscaled == kPowersOfTen[type.precision]) return nullptr;
  if (negative) unscaled = -unscaled;
  return end;
}

}  // namespace millrace::json
