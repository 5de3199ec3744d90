#include "columnar/writing/bounds.h"

#include <arrow/util/utf8.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "columnar/writing/plain_values.h"
#include "core/unaligned.h"

namespace millrace::writing {
namespace {

// Turns a float's bits into an integer of the same order, and back.
template <typename Int>
Int Ordered(Int bits) {
  return bits ^ (bits >> (8 * sizeof(Int) - 1) & std::numeric_limits<Int>::max());
}

template <typename Int, bool kFloat = false>
Bounds OfNumbers(std::string_view plain) {
  const auto key = [](Int bits) { return kFloat ? Ordered(bits) : bits; };
  Int min = std::numeric_limits<Int>::max();
  Int max = std::numeric_limits<Int>::min();
  for (size_t at = 0; at < plain.size(); at += sizeof(Int)) {
    const Int value = key(Load<Int>(plain.data() + at));
    min = std::min(min, value);
    max = std::max(max, value);
  }
  Bounds bounds;
  AppendWord(key(min), bounds.min);
  AppendWord(key(max), bounds.max);
  return bounds;
}

// The first eight bytes, as a number of the same order. May read beyond a shorter value.
uint64_t PrefixOf(std::string_view value, uint64_t sign) {
  uint64_t prefix = __builtin_bswap64(Load<uint64_t>(value.data()));
  if (value.size() < 8) prefix &= ~(~uint64_t{0} >> (8 * value.size()));
  return prefix ^ sign;
}

// Decimals are signed, and so is an INT96 to parquet-java, which reads it from the wrong end.
Bounds OfBytes(const Leaf& leaf, std::string_view plain) {
  const bool is_signed = leaf.precision != 0 || leaf.physical == Physical::kInt96;
  const uint64_t sign = is_signed ? uint64_t{1} << 63 : 0;
  std::string_view min =
      leaf.width == 0 ? plain.substr(4, Load<uint32_t>(plain.data())) : plain.substr(0, leaf.width);
  std::string_view max = min;
  uint64_t min_prefix = PrefixOf(min, sign);
  uint64_t max_prefix = min_prefix;
  ForEachPlain(plain, leaf.width, [&](std::string_view value) {
    const uint64_t prefix = PrefixOf(value, sign);
    if (prefix < min_prefix || (prefix == min_prefix && value < min)) {
      min = value;
      min_prefix = prefix;
    } else if (prefix > max_prefix || (prefix == max_prefix && value > max)) {
      max = value;
      max_prefix = prefix;
    }
  });
  return {std::string(min), std::string(max)};
}

bool IsUtf8(std::string_view text) {
  arrow::util::InitializeUTF8();
  return arrow::util::ValidateUTF8(text);
}

// Empty if not even one character fits.
std::string Head(std::string_view value, size_t length, bool text) {
  while (text && length > 0 && (value[length] & 0xC0) == 0x80) --length;
  return std::string(value.substr(0, length));
}

// Adds one to the last byte that allows it. Bytes that are not text carry.
bool Increment(std::string& value, bool text) {
  for (size_t i = value.size(); i-- > 0;) {
    const char before = value[i];
    value[i] = static_cast<char>(static_cast<uint8_t>(before) + 1);
    if (text ? IsUtf8(value) : value[i] != 0) return true;
    if (text) value[i] = before;
  }
  return false;
}

template <typename Float>
void Summarize(std::string_view plain, FloatSummary& summary) {
  const auto key = [](double value) { return Ordered(std::bit_cast<int64_t>(value)); };
  const bool first = std::isnan(summary.min);
  int64_t min = first ? std::numeric_limits<int64_t>::max() : key(summary.min);
  int64_t max = first ? std::numeric_limits<int64_t>::min() : key(summary.max);
  int64_t nans = 0;
  for (size_t at = 0; at < plain.size(); at += sizeof(Float)) {
    const double value = Load<Float>(plain.data() + at);
    if (std::isnan(value)) {
      ++nans;
    } else {
      min = std::min(min, key(value));
      max = std::max(max, key(value));
    }
  }
  summary.nans += nans;
  if (min > max) return;
  summary.min = std::bit_cast<double>(Ordered(min));
  summary.max = std::bit_cast<double>(Ordered(max));
}

}  // namespace

std::optional<Bounds> Bounds::Of(const Leaf& leaf, std::string_view plain) {
  if (plain.empty()) return std::nullopt;
  switch (leaf.physical) {
    case Physical::kBool:
      return OfNumbers<int8_t>(plain);
    case Physical::kInt32:
      return OfNumbers<int32_t>(plain);
    case Physical::kInt64:
      return OfNumbers<int64_t>(plain);
    case Physical::kFloat:
      return OfNumbers<int32_t, true>(plain);
    case Physical::kDouble:
      return OfNumbers<int64_t, true>(plain);
    default:
      return OfBytes(leaf, plain);
  }
}

void Bounds::Widen(const Leaf& leaf, const Bounds& other) {
  PageBuffer plain;
  const std::initializer_list<std::string_view> values = {min, max, other.min, other.max};
  for (const std::string_view value : values) {
    if (leaf.width == 0) Store(plain.Extend(4), static_cast<uint32_t>(value.size()));
    plain.Append(value);
  }
  *this = *Of(leaf, plain.view());
}

Bounds Bounds::Shortened(const Leaf& leaf, size_t length) const {
  if (leaf.physical != Physical::kBinary) return *this;
  const auto shorten = [length](const std::string& value, bool round_up) {
    if (value.size() <= length) return value;
    const bool text = IsUtf8(value);
    std::string head = Head(value, length, text);
    return !head.empty() && (!round_up || Increment(head, text)) ? head : value;
  };
  return {shorten(min, false), shorten(max, true)};
}

void FloatSummary::Add(const Leaf& leaf, std::string_view plain) {
  if (leaf.physical == Physical::kFloat) Summarize<float>(plain, *this);
  if (leaf.physical == Physical::kDouble) Summarize<double>(plain, *this);
}

}  // namespace millrace::writing
