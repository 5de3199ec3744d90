#include "functions/number/float_text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "functions/ascii.h"
#include "functions/number/decimal.h"
#include "functions/number/float_digits.h"

namespace millrace {
namespace {

constexpr size_t kMostDigits = 19;

char* Append(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

// Plain from 0.001 to below 10^7, else with an exponent; always with a digit after the point.
char* PrintDigits(FloatDigits value, char* out) {
  char* end = std::to_chars(out + 1, out + 1 + kMostDigits, value.digits).ptr;
  const int count = static_cast<int>(end - out) - 1;
  const int whole = count + value.exponent;
  if (whole <= 0 && whole > -3) {
    std::memmove(out + 2 - whole, out + 1, count);
    Append(std::string_view("0.00", 2 - whole), out);
    return out + 2 - whole + count;
  }
  const bool plain = whole > 0 && whole < 8;
  const int point = plain ? whole : 1;
  if (count <= point) {
    std::memset(end, '0', 8);
    end = out + point + 2;
  }
  char moved = '.';
  for (int i = point; i >= 0; --i) std::swap(moved, out[i]);
  if (plain) return end;
  *end++ = 'E';
  return std::to_chars(end, end + 4, whole - 1).ptr;
}

template <typename Float>
char* Print(Float value, const JvmTraits& jvm, char* out) {
  if (std::isnan(value)) return Append("NaN", out);
  *out = '-';
  out += std::signbit(value) ? 1 : 0;
  return std::isinf(value) ? Append("Infinity", out) : PrintDigits(DigitsOf(value, jvm), out);
}

// Saturates far beyond what the digits of any text can make up for.
std::optional<int64_t> ParseExponent(std::string_view text) {
  const bool minus = TakeSign(text);
  if (text.empty() || !std::ranges::all_of(text, IsAsciiDigit)) return std::nullopt;
  int64_t value = 0;
  for (const char c : text) value = std::min(value * 10 + (c - '0'), int64_t{1} << 40);
  return minus ? -value : value;
}

// The nearest to bits * 2^exponent, and the even one of two.
template <typename Float>
Float RoundBinary(uint64_t bits, int64_t exponent) {
  using Limits = std::numeric_limits<Float>;
  const int64_t excess = std::max(static_cast<int64_t>(std::bit_width(bits)) - Limits::digits,
                                  Limits::min_exponent - Limits::digits - exponent);
  if (excess > 64) return 0;
  if (excess > 0) {
    const UInt128 wide = bits;
    const UInt128 almost_half = (UInt128{1} << (excess - 1)) - 1;
    bits = static_cast<uint64_t>((wide + almost_half + ((wide >> excess) & 1)) >> excess);
    exponent += excess;
  }
  return std::ldexp(static_cast<Float>(bits), static_cast<int>(std::min<int64_t>(exponent, 9999)));
}

// What follows the 0x. The exponent is not optional.
template <typename Float>
std::optional<Float> ParseHexadecimal(std::string_view text) {
  const size_t mark = text.find_first_of("pP");
  if (mark == std::string_view::npos) return std::nullopt;
  std::optional<int64_t> exponent = ParseExponent(text.substr(mark + 1));
  text = text.substr(0, mark);
  if (!exponent || text.empty() || text == ".") return std::nullopt;
  uint64_t bits = 0;
  bool in_fraction = false;
  for (const char& c : text) {
    if (c == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    unsigned digit = 0;
    if (std::from_chars(&c, &c + 1, digit, 16).ec != std::errc()) return std::nullopt;
    if (in_fraction) *exponent -= 4;
    if (bits >> 60 == 0) {
      bits = bits * 16 + digit;
    } else {
      bits |= digit != 0 ? 1 : 0;
      *exponent += 4;
    }
  }
  return RoundBinary<Float>(bits, *exponent);
}

// Requires: a well-formed decimal that is far from 1.
bool IsHuge(std::string_view text) {
  const size_t mark = std::min(text.find_first_of("eE"), text.size());
  const int64_t exponent =
      mark == text.size() ? 0 : ParseExponent(text.substr(mark + 1)).value_or(0);
  const auto point = static_cast<int64_t>(std::min(text.find('.'), mark));
  return point - static_cast<int64_t>(text.find_first_not_of("0.")) + exponent > 0;
}

template <typename Float>
std::optional<Float> ParseUnsigned(std::string_view text) {
  constexpr Float kInfinity = std::numeric_limits<Float>::infinity();
  if (text.empty() || (!IsAsciiDigit(text[0]) && text[0] != '.')) {
    return text == "Infinity" ? std::optional(kInfinity) : std::nullopt;
  }
  const int suffix = text.back() | 0x20;
  if (suffix == 'd' || suffix == 'f') text.remove_suffix(1);
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return ParseHexadecimal<Float>(text.substr(2));
  }
  Float value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end()) return std::nullopt;
  if (error == std::errc::result_out_of_range) return IsHuge(text) ? kInfinity : 0;
  return value;
}

template <typename Float>
std::optional<Float> Parse(std::string_view text) {
  text = WithoutOuterBlanks(text);
  const bool minus = TakeSign(text);
  if (text == "NaN") return std::numeric_limits<Float>::quiet_NaN();
  const std::optional<Float> value = ParseUnsigned<Float>(text);
  return value && minus ? -*value : value;
}

}  // namespace

char* PrintDouble(double value, const JvmTraits& jvm, char* out) { return Print(value, jvm, out); }
char* PrintFloat(float value, const JvmTraits& jvm, char* out) { return Print(value, jvm, out); }

std::optional<double> ParseDouble(std::string_view text) { return Parse<double>(text); }
std::optional<float> ParseFloat(std::string_view text) { return Parse<float>(text); }

std::optional<Int128> DoubleToDecimal(double value, int precision, int scale,
                                      const JvmTraits& jvm) {
  const auto [digits, exponent] = DigitsOf(value, jvm);
  const int zeros = exponent + scale;
  Int128 unscaled = 0;
  if (zeros >= 0 && digits != 0) {
    if (zeros >= precision || digits >= kPowersOfTen[precision - zeros]) return std::nullopt;
    unscaled = kPowersOfTen[zeros] * digits;
  } else if (zeros < 0 && -zeros <= static_cast<int>(kMostDigits)) {
    const auto unit = static_cast<uint64_t>(kPowersOfTen[-zeros]);
    unscaled = (digits + unit / 2) / unit;
    if (unscaled >= kPowersOfTen[precision]) return std::nullopt;
  }
  return value < 0 ? -unscaled : unscaled;
}

}  // namespace millrace
