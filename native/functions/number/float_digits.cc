// From JDK 19 on, Java prints the nearest of the shortest decimals that read back as the value.
//
// Before, it printed integers below 2^63 in full, but for digits far below their precision. For
// other values it did a long division, until the rest was within half a unit in the last place of
// either end. That gives the shortest decimal too, unless
// - the value is a power of two, for which it halved the margin on both sides;
// - a short decimal lies exactly on the margin;
// - the value is so imprecise that the second digit, which an exponent calls for, is arbitrary;
// - the division ran in int or long, and overflowed.
// Only those values take the division here.
#include "functions/number/float_digits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/type.h"
#include "functions/number/decimal.h"

namespace millrace {
namespace {

constexpr int kFirstShortestJdk = 19;

constexpr auto kPowersOfFive = [] {
  std::array<uint64_t, 28> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 5;
  return powers;
}();

// significand * 2^exponent, where the unit in the last place is 2^exponent.
struct Binary {
  int precision() const { return static_cast<int>(std::bit_width(significand)); }
  int magnitude() const { return exponent + precision() - 1; }  // floor(log2)
  bool is_integer() const { return std::countr_zero(significand) >= -exponent; }
  uint64_t integer() const {
    return exponent < 0 ? significand >> -exponent : significand << exponent;
  }

  uint64_t significand;
  int exponent;
};

template <typename Float>
Binary Decompose(Float positive) {
  using Limits = std::numeric_limits<Float>;
  constexpr int kStored = Limits::digits - 1;
  constexpr int kLeastExponent = Limits::min_exponent - Limits::digits;
  const uint64_t bits =
      std::bit_cast<std::conditional_t<sizeof(Float) == 8, uint64_t, uint32_t>>(positive);
  const int biased = static_cast<int>(bits >> kStored);
  if (biased == 0) return {bits, kLeastExponent};
  constexpr uint64_t kHidden = uint64_t{1} << kStored;
  return {kHidden | (bits & (kHidden - 1)), kLeastExponent + biased - 1};
}

int FloorLog10OfPowerOfTwo(int exponent) { return (exponent * 315'653) >> 20; }

template <int kCount>
void DropZeros(FloatDigits& value) {
  constexpr auto kDivisor = static_cast<uint64_t>(kPowersOfTen[kCount]);
  if (value.digits % kDivisor == 0) value = {value.digits / kDivisor, value.exponent + kCount};
}

FloatDigits WithoutZeros(FloatDigits value) {
  if (value.digits % 10 != 0) return value;
  DropZeros<8>(value);
  DropZeros<8>(value);
  DropZeros<4>(value);
  DropZeros<2>(value);
  DropZeros<1>(value);
  return value;
}

// Reads d[.ddd]e±dd.
FloatDigits ReadScientific(const char* at, const char* end) {
  FloatDigits result{0, 1};
  for (; *at != 'e'; ++at) {
    if (*at != '.') result = {result.digits * 10 + (*at - '0'), result.exponent - 1};
  }
  int exponent = 0;
  std::from_chars(at + (at[1] == '+' ? 2 : 1), end, exponent);
  result.exponent += exponent;
  return result;
}

template <typename Float>
FloatDigits ShortestOfAny(Float value) {
  constexpr auto kFormat = std::chars_format::scientific;
  char text[32];
  const FloatDigits shortest =
      ReadScientific(text, std::to_chars(text, std::end(text), value, kFormat).ptr);
  if (shortest.digits >= 10 || std::isnormal(value)) return shortest;
  // Two digits are printed anyway, so Java takes the nearest two: 4.9E-324.
  return ReadScientific(text, std::to_chars(text, std::end(text), value, kFormat, 1).ptr);
}

// Up to this many binary places, 128 bits hold the significand times 10^(decimal places).
constexpr int kMostExactPlaces = 70;

// Scales the value so that its rounding interval is from 1 to 10 wide. The interval then holds the
// nearest integer, and at most one multiple of ten. Requires: no integer and no power of two.
FloatDigits ShortestOfFraction(Binary value) {
  const int places = -FloorLog10OfPowerOfTwo(value.exponent);
  const int shift = -value.exponent;
  const auto width = static_cast<UInt128>(kPowersOfTen[places]);
  const UInt128 scaled = width * value.significand;
  const UInt128 one = UInt128{1} << shift;
  const auto whole = static_cast<uint64_t>(scaled >> shift);
  const uint64_t tens = whole / 10;
  const UInt128 above_tens = scaled - one * tens * 10;
  if (above_tens < width / 2) return WithoutZeros({tens, 1 - places});
  if (one * 10 - above_tens < width / 2) return WithoutZeros({tens + 1, 1 - places});
  const bool up = (scaled & (one - 1)) + (whole & 1) > one / 2;
  return {whole + (up ? 1 : 0), -places};
}

template <typename Float>
FloatDigits Shortest(Float value, Binary binary) {
  if (binary.exponent <= 0 && binary.exponent >= -kMostExactPlaces) {
    if (binary.is_integer()) return WithoutZeros({binary.integer(), 0});
    if (!std::has_single_bit(binary.significand)) return ShortestOfFraction(binary);
  }
  return ShortestOfAny(value);
}

// A natural number, large enough for the long division of any double.
class Natural {
 public:
  // factor * 5^fives * 2^twos
  Natural(uint64_t factor, int fives, int twos) : limbs_{factor} {
    for (; fives > 0; fives -= 27) Multiply(kPowersOfFive[std::min(fives, 27)]);
    for (; twos > 0; twos -= 63) Multiply(uint64_t{1} << std::min(twos, 63));
  }

  void Multiply(uint64_t factor) {
    UInt128 carry = 0;
    for (size_t i = 0; i < size_; ++i, carry >>= 64) {
      carry += UInt128{limbs_[i]} * factor;
      limbs_[i] = static_cast<uint64_t>(carry);
    }
    if (carry != 0) limbs_[size_++] = static_cast<uint64_t>(carry);
  }

  // Keeps the remainder. Requires: the quotient is small.
  int Divide(const Natural& divisor) {
    int quotient = 0;
    for (; Compare(divisor) >= 0; ++quotient) Subtract(divisor);
    return quotient;
  }

  void Subtract(const Natural& smaller) {
    Int128 borrow = 0;
    for (size_t i = 0; i < size_; ++i, borrow >>= 64) {
      borrow += Int128{limbs_[i]} - smaller.limbs_[i];
      limbs_[i] = static_cast<uint64_t>(borrow);
    }
  }

  int Compare(const Natural& other) const {
    for (size_t i = std::max(size_, other.size_); i-- > 0;) {
      if (limbs_[i] != other.limbs_[i]) return limbs_[i] < other.limbs_[i] ? -1 : 1;
    }
    return 0;
  }

 private:
  std::array<uint64_t, 16> limbs_;
  size_t size_ = 1;
};

// The value over 10^exponent as a fraction of integers, and the margin over the same denominator.
struct Division {
  explicit Division(Binary value);

  uint64_t odd;  // The numerator is odd * 5^fives * 2^twos, and the margin 5^fives * 2^margin_twos.
  int fives;
  int twos;
  int margin_twos;
  int denominator_fives;
  int denominator_twos;
  int exponent;  // Of the first digit, or one more.
  int word = 0;  // The bits of the Java type that the division runs in; 0 for no limit.
};

// What Java takes for the size of a power of five.
int BitsOfFives(int count) {
  if (count >= 27) return count * 3;
  return count == 0 ? 0 : static_cast<int>(std::bit_width(kPowersOfFive[count]));
}

Division::Division(Binary value) {
  // The tangent to log10 at 1.5, with Java's roundings of its coefficients.
  const double mantissa = static_cast<double>(value.significand) /
                          static_cast<double>(uint64_t{1} << (value.precision() - 1));
  exponent = static_cast<int>(std::floor((mantissa - 1.5) * 0.289529654 + 0.176091259 +
                                         value.magnitude() * 0.301029995663981));
  const int zeros = std::countr_zero(value.significand);
  odd = value.significand >> zeros;
  fives = std::max(0, -exponent);
  denominator_fives = std::max(0, exponent);
  margin_twos = value.exponent - exponent - (odd == 1 ? 2 : 1);
  denominator_twos = std::max(0, -margin_twos);
  margin_twos += denominator_twos;
  twos = value.exponent + zeros - exponent + denominator_twos;
  const int bits = std::max(static_cast<int>(std::bit_width(odd)) + twos + BitsOfFives(fives),
                            denominator_twos + 1 + BitsOfFives(denominator_fives + 1));
  if (bits < 64) word = bits < 32 ? 32 : 64;
}

// After a digit, whether the digits so far are near enough as they are, or once rounded up.
struct Step {
  int digit;
  bool down;
  bool up;
};

class WordSteps {
 public:
  explicit WordSteps(const Division& division)
      : unused_bits_(64 - division.word),
        rest_((division.odd * kPowersOfFive[division.fives]) << division.twos),
        margin_(kPowersOfFive[division.fives] << division.margin_twos),
        denominator_(kPowersOfFive[division.denominator_fives] << division.denominator_twos) {}

  // While the division goes on, the margin is at most half of ten denominators.
  bool may_overflow() const { return denominator_ > (uint64_t{1} << (63 - unused_bits_)) / 60; }

  Step Next() {
    const auto digit = static_cast<int>(rest_ / denominator_);
    rest_ = rest_ % denominator_ * 10;
    margin_ *= 10;
    if (Signed(margin_) <= 0) return {digit, true, true};
    return {digit, Signed(rest_) < Signed(margin_),
            Signed(rest_ + margin_) > Signed(denominator_ * 10)};
  }
  int64_t CompareRestToHalf() const { return Signed(rest_ * 2 - denominator_ * 10); }

 private:
  int64_t Signed(uint64_t value) const {
    return static_cast<int64_t>(value << unused_bits_) >> unused_bits_;
  }

  int unused_bits_;
  uint64_t rest_;
  uint64_t margin_;
  uint64_t denominator_;
};

class ExactSteps {
 public:
  explicit ExactSteps(const Division& division)
      : rest_(division.odd, division.fives, division.twos),
        margin_(1, division.fives, division.margin_twos),
        denominator_(1, division.denominator_fives, division.denominator_twos),
        lack_(denominator_) {}

  // Unlike in a word, a decimal on the upper margin is near enough.
  Step Next() {
    const int digit = rest_.Divide(denominator_);
    lack_ = denominator_;
    lack_.Subtract(rest_);
    for (Natural* scaled : {&rest_, &lack_, &margin_}) scaled->Multiply(10);
    return {digit, rest_.Compare(margin_) < 0, lack_.Compare(margin_) <= 0};
  }
  int64_t CompareRestToHalf() const { return rest_.Compare(lack_); }

 private:
  Natural rest_;
  Natural margin_;
  Natural denominator_;
  Natural lack_;  // What the rest lacks of a whole digit.
};

template <typename Steps>
FloatDigits Divide(Steps steps, int exponent) {
  Step step = steps.Next();
  FloatDigits result{static_cast<uint64_t>(step.digit), exponent};
  if (step.digit == 0 && !step.up) --exponent;
  if (exponent < -3 || exponent >= 8) step = {};
  while (!step.down && !step.up) {
    step = steps.Next();
    result = {result.digits * 10 + step.digit, result.exponent - 1};
  }
  if (step.down && step.up) {
    const int64_t order = steps.CompareRestToHalf();
    step.up = order > 0 || (order == 0 && result.digits % 2 == 1);
  }
  if (step.up) ++result.digits;
  return result.digits == 100 ? FloatDigits{1, result.exponent + 2} : result;
}

FloatDigits RoundedInteger(Binary value) {
  const int dropped = value.exponent > 2 ? FloorLog10OfPowerOfTwo(value.exponent - 2) : 0;
  if (dropped == 0) return WithoutZeros({value.integer(), 0});
  const auto unit = static_cast<uint64_t>(kPowersOfTen[dropped]);
  return WithoutZeros({(value.integer() + unit / 2) / unit, dropped});
}

// The margins of a fraction have more decimal places than it has itself. From 2^63 on, a short
// decimal ends in at least three zeros.
bool MarginMayBeShort(Binary value) {
  const uint64_t residue = value.significand * 2 % 125;
  return value.exponent > 0 && (residue == 1 || residue == 124);
}

template <typename Float>
FloatDigits Digits(Float value, const JvmTraits& jvm) {
  if (value == 0) return {0, 0};
  value = std::abs(value);
  const Binary binary = Decompose(value);
  if (jvm.feature_version >= kFirstShortestJdk) return Shortest(value, binary);
  if (binary.is_integer() && binary.magnitude() < 63) return RoundedInteger(binary);
  const Division division(binary);
  const bool regular = division.odd != 1 && std::isnormal(value) && !MarginMayBeShort(binary);
  if (division.word == 0) {
    return regular ? Shortest(value, binary) : Divide(ExactSteps(division), division.exponent);
  }
  const WordSteps steps(division);
  return regular && !steps.may_overflow() ? Shortest(value, binary)
                                          : Divide(steps, division.exponent);
}

}  // namespace

FloatDigits DigitsOf(double value, const JvmTraits& jvm) { return Digits(value, jvm); }
FloatDigits DigitsOf(float value, const JvmTraits& jvm) { return Digits(value, jvm); }

}  // namespace millrace
