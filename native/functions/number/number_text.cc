#include "functions/number/number_text.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/unaligned.h"
#include "functions/ascii.h"

namespace millrace {
namespace {

constexpr uint64_t kEightDigits = 100'000'000;
constexpr uint64_t kSixteenDigits = kEightDigits * kEightDigits;
constexpr uint64_t kAsciiZeros = 0x3030303030303030U;
constexpr int64_t kMaxExponent = 1'000'000;

// The digits of a value below 10^8, one per byte and the highest first. Each step splits all lanes
// at once, dividing by a multiplication.
uint64_t SpreadDigits(uint64_t value) {
  const uint64_t fours = value / 10'000 | (value % 10'000) << 32;
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007F0000007FU;
  const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;
  return tens | (twos - tens * 10) << 8;
}

char* WriteEight(uint64_t value, char* to) {
  Store(to, SpreadDigits(value) + kAsciiZeros);
  return to + 8;
}

char* WriteSixteen(uint64_t value, char* to) {
  return WriteEight(value % kEightDigits, WriteEight(value / kEightDigits, to));
}

char* WriteUpToEight(uint64_t value, char* to) {
  const uint64_t digits = SpreadDigits(value);
  const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  Store(to, (digits + kAsciiZeros) >> 8 * zeros);
  return to + 8 - zeros;
}

char* WriteDigits(uint64_t value, char* to) {
  if (value < kEightDigits) return WriteUpToEight(value, to);
  if (value < kSixteenDigits) {
    return WriteEight(value % kEightDigits, WriteUpToEight(value / kEightDigits, to));
  }
  return WriteSixteen(value % kSixteenDigits, WriteUpToEight(value / kSixteenDigits, to));
}

char* WriteWideDigits(UInt128 value, char* to) {
  if (value >> 64 == 0) return WriteDigits(static_cast<uint64_t>(value), to);
  const UInt128 high = value / kSixteenDigits;
  return WriteSixteen(static_cast<uint64_t>(value - high * kSixteenDigits),
                      WriteWideDigits(high, to));
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsAsciiDigit));
  text.remove_prefix(digits.size());
  return digits;
}

// The first `kept` of the digits, followed by zeros if need be, and rounded by the next.
std::optional<Int128> RoundDigits(std::string_view whole, std::string_view fraction, int64_t kept,
                                  int precision) {
  const Int128 full = kPowersOfTen[precision - 1];
  Int128 value = 0;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (kept <= 0) {
        value += kept == 0 && digit >= '5' ? 1 : 0;
        return FitsPrecision(value, precision) ? std::optional(value) : std::nullopt;
      }
      if (value >= full) return std::nullopt;
      value = value * 10 + (digit - '0');
      --kept;
    }
  }
  if (value == 0) return 0;
  if (kept >= precision || value >= kPowersOfTen[precision - kept]) return std::nullopt;
  return value * kPowersOfTen[kept];
}

}  // namespace

char* WriteInteger(int64_t value, char* to) {
  const auto bits = static_cast<uint64_t>(value);
  *to = '-';
  return WriteDigits(value < 0 ? -bits : bits, to + (value < 0 ? 1 : 0));
}

char* WriteDecimal(Decimal value, char* to) {
  const auto bits = static_cast<UInt128>(value.unscaled);
  *to = '-';
  to += value.unscaled < 0 ? 1 : 0;
  char* end = WriteWideDigits(value.unscaled < 0 ? -bits : bits, to);
  if (value.scale == 0) return end;
  const auto count = end - to;
  if (count > value.scale) {
    char* point = end - value.scale;
    std::memmove(point + 1, point, value.scale);
    *point = '.';
    return end + 1;
  }
  const auto lead = 2 + value.scale - count;
  std::memmove(to + lead, to, count);
  std::memset(to, '0', lead);
  to[1] = '.';
  return end + lead;
}

std::string_view IntegerText(int64_t value, Arena& arena) {
  char* text = arena.Allocate<char>(kMaxIntegerText);
  return {text, WriteInteger(value, text)};
}

Partial<Int128> ParseBigDecimal(std::string_view text, int precision, int scale) {
  const bool negative = TakeSign(text);
  const std::string_view whole = TakeDigits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = TakeDigits(text);
  }
  bool complete = !whole.empty() || !fraction.empty();
  int64_t exponent = 0;
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool small = TakeSign(text);
    const std::string_view digits = TakeDigits(text);
    complete = complete && !digits.empty();
    for (const char digit : digits) {
      exponent = exponent * 10 + (digit - '0');
      if (exponent > kMaxExponent) return kLeaveToJvm;
    }
    if (small) exponent = -exponent;
  }
  if (!text.empty() && static_cast<uint8_t>(text.front()) >= 0x80) return kLeaveToJvm;
  if (!text.empty() || !complete) return std::nullopt;
  const auto magnitude = RoundDigits(
      whole, fraction, static_cast<int64_t>(whole.size()) + exponent + scale, precision);
  return magnitude && negative ? -*magnitude : magnitude;
}

}  // namespace millrace
