#include "functions/text/printf_numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "functions/number/decimal.h"
#include "functions/number/float_digits.h"

namespace millrace {
namespace {

using enum PrintfSpecifier::Flag;

class Digits {
 public:
  explicit Digits(uint64_t value, int base = 10)
      : size_(std::to_chars(digits_.begin(), digits_.end(), value, base).ptr - digits_.begin()) {}

  int size() const { return static_cast<int>(size_); }
  std::string_view text() const { return {digits_.data(), size_}; }
  // With zeros on both sides.
  char At(int index) const { return index >= 0 && index < size() ? digits_[index] : '0'; }

 private:
  std::array<char, 24> digits_;
  size_t size_;
};

// Writes a number's sign, and when its digits have followed, pads it to the width.
class Field {
 public:
  Field(const PrintfSpecifier& specifier, bool negative, std::string_view sign, TextBuffer& out)
      : specifier_(specifier),
        out_(out),
        start_(out.size()),
        sign_size_(sign.size()),
        parenthesized_(negative && specifier.Has(kParentheses)) {
    out.Append(sign);
  }
  Field(const PrintfSpecifier& specifier, bool negative, TextBuffer& out)
      : Field(specifier, negative, SignOf(specifier, negative), out) {}

  void Close(bool takes_zeros = true) const {
    if (parenthesized_) out_.Append(')');
    const size_t size = out_.size() - start_;
    if (specifier_.width <= static_cast<int>(size)) return;
    const size_t missing = specifier_.width - size;
    const bool zeros = takes_zeros && specifier_.Has(kZeros);
    const size_t moved = specifier_.Has(kLeft) ? 0 : size - (zeros ? sign_size_ : 0);
    char* const end = out_.Reserve(missing);
    std::memmove(end - moved + missing, end - moved, moved);
    std::memset(end - moved, zeros ? '0' : ' ', missing);
    out_.CommitTo(end + missing);
  }

 private:
  static std::string_view SignOf(const PrintfSpecifier& specifier, bool negative) {
    if (negative) return specifier.Has(kParentheses) ? "(" : "-";
    return specifier.Has(kPlus) ? "+" : specifier.Has(kSpace) ? " " : "";
  }

  const PrintfSpecifier& specifier_;
  TextBuffer& out_;
  size_t start_;
  size_t sign_size_;
  bool parenthesized_;
};

// The first `count` digits, at least a zero.
void AppendWholePart(const PrintfSpecifier& specifier, const Digits& digits, int count,
                     TextBuffer& out) {
  if (count <= 0) return out.Append('0');
  const bool groups = specifier.Has(kGroups);
  if (!groups && count <= digits.size()) return out.Append(digits.text().substr(0, count));
  char* end = out.Reserve(2 * count);
  for (int i = 0; i < count; ++i) {
    if (groups && i > 0 && (count - i) % 3 == 0) *end++ = ',';
    *end++ = digits.At(i);
  }
  out.CommitTo(end);
}

// Java rounds the digits that it would print, not the exact value, and a half upwards.
FloatDigits RoundTo(FloatDigits value, int exponent) {
  const int dropped = exponent - value.exponent;
  if (dropped <= 0) return value;
  if (dropped > 19) return {0, exponent};
  const auto unit = static_cast<uint64_t>(kPowersOfTen[dropped]);
  return {(value.digits + unit / 2) / unit, exponent};
}

void AppendFixed(const PrintfSpecifier& specifier, FloatDigits exact, int places, TextBuffer& out) {
  const FloatDigits value = RoundTo(exact, -places);
  const Digits digits(value.digits);
  const int whole = digits.size() + value.exponent;
  AppendWholePart(specifier, digits, whole, out);
  char* end = out.Reserve(places + 1);
  if (places > 0 || specifier.Has(kAlternate)) *end++ = '.';
  for (int i = 0; i < places; ++i) *end++ = digits.At(whole + i);
  out.CommitTo(end);
}

int LeadingExponent(FloatDigits value) { return Digits(value.digits).size() + value.exponent - 1; }

void AppendMagnitude(const PrintfSpecifier& specifier, FloatDigits value, TextBuffer& out) {
  const int precision = specifier.precision < 0 ? 6 : specifier.precision;
  if (specifier.conversion == 'f') return AppendFixed(specifier, value, precision, out);
  const bool general = specifier.conversion == 'g';
  const int places = general ? std::max(precision - 1, 0) : precision;
  value = RoundTo(value, LeadingExponent(value) - places);
  const int exponent = LeadingExponent(value);
  if (general && exponent >= -4 && exponent <= places) {
    return AppendFixed(specifier, value, places - exponent, out);
  }
  AppendFixed(specifier, {value.digits, value.exponent - exponent}, places, out);
  out.Append(specifier.upper ? 'E' : 'e');
  out.Append(exponent < 0 ? '-' : '+');
  if (std::abs(exponent) < 10) out.Append('0');
  out.Append(Digits(std::abs(exponent)).text());
}

}  // namespace

PrintfOutcome PrintfInteger(const PrintfSpecifier& specifier, int64_t value, int bits,
                            TextBuffer& out) {
  const auto pattern = static_cast<uint64_t>(value);
  if (specifier.conversion == 'd') {
    const Field field(specifier, value < 0, out);
    const Digits digits(value < 0 ? -pattern : pattern);
    AppendWholePart(specifier, digits, digits.size(), out);
    field.Close();
    return PrintfOutcome::kDone;
  }
  if (specifier.Has(kParentheses | kSpace | kPlus)) return PrintfOutcome::kRefused;
  const bool octal = specifier.conversion == 'o';
  const std::string_view prefix = octal ? "0" : specifier.upper ? "0X" : "0x";
  const Field field(specifier, false, specifier.Has(kAlternate) ? prefix : "", out);
  const Digits digits(pattern & ~uint64_t{0} >> (64 - bits), octal ? 8 : 16);
  for (const char digit : digits.text()) {
    out.Append(specifier.upper && digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit);
  }
  field.Close();
  return PrintfOutcome::kDone;
}

void PrintfFloat(const PrintfSpecifier& specifier, double value, JvmTraits jvm, TextBuffer& out) {
  if (std::isnan(value)) {
    const Field field(specifier, false, "", out);
    out.Append(specifier.upper ? "NAN" : "NaN");
    return field.Close(false);
  }
  const Field field(specifier, std::signbit(value), out);
  if (std::isinf(value)) {
    out.Append(specifier.upper ? "INFINITY" : "Infinity");
    return field.Close(false);
  }
  // Formatter took up the shortest digits two versions after Double.toString.
  if (jvm.feature_version < 21) jvm.feature_version = 17;
  AppendMagnitude(specifier, value == 0 ? FloatDigits{0, 0} : DigitsOf(value, jvm), out);
  field.Close();
}

}  // namespace millrace
