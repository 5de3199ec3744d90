#include "functions/number/digits.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "functions/number/number_text.h"

namespace millrace {
namespace {

template <typename Float>
Float ByWayOfText(Decimal value) {
  std::array<char, kMaxDecimalText + 1 + kMaxIntegerText> text{};
  char* end = WriteDecimal({static_cast<Int128>(Magnitude(value.unscaled)), 0}, text.data());
  *end++ = 'e';
  end = WriteInteger(-int64_t{value.scale}, end);
  // Stays if the value is out of range.
  Float nearest = value.scale < 0 ? std::numeric_limits<Float>::infinity() : 0;
  std::from_chars(text.data(), end, nearest);
  return value.unscaled < 0 ? -nearest : nearest;
}

}  // namespace

double NearestDouble(Decimal value) {
  const auto zeros = static_cast<size_t>(std::abs(value.scale));
  if (Magnitude(value.unscaled) >> 53 != 0 || zeros >= kRealPowersOfTen.size()) {
    return ByWayOfText<double>(value);
  }
  const auto exact = static_cast<double>(static_cast<int64_t>(value.unscaled));
  return value.scale < 0 ? exact * kRealPowersOfTen[zeros] : exact / kRealPowersOfTen[zeros];
}

float NearestFloat(Decimal value) {
  // A second rounding goes wrong only from halfway between two floats.
  constexpr uint64_t kHalfway = uint64_t{1} << 28;
  const double wide = NearestDouble(value);
  const auto narrow = static_cast<float>(wide);
  const bool halfway = std::bit_cast<uint64_t>(wide) % (2 * kHalfway) == kHalfway;
  const bool subnormal = wide != 0 && std::abs(wide) < std::numeric_limits<float>::min();
  return halfway || subnormal ? ByWayOfText<float>(value) : narrow;
}

}  // namespace millrace
