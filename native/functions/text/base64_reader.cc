#include "functions/text/base64_reader.h"

#include <array>
#include <cstdint>

#include "core/unaligned.h"

namespace millrace {
namespace {

// What is not a digit has all bits set.
constexpr auto kDigitValues = [] {
  std::array<uint32_t, 256> values{};
  values.fill(~0U);
  for (uint32_t i = 0; i < kBase64Alphabet.size(); ++i) values[kBase64Alphabet[i]] = i;
  return values;
}();

}  // namespace

std::optional<std::string_view> ReadBase64(std::string_view digits, Arena& arena) {
  if (digits.size() % 4 == 0 && digits.ends_with('=')) {
    digits.remove_suffix(digits.ends_with("==") ? 2 : 1);
  }
  if (digits.size() % 4 == 1) return std::nullopt;
  const size_t size = digits.size() * 3 / 4;
  char* const bytes = arena.Allocate<char>(size + sizeof(uint32_t));
  char* end = bytes;
  uint32_t seen = 0;
  const auto at = [&](size_t i) { return kDigitValues[static_cast<uint8_t>(digits[i])]; };
  const auto put = [&](uint32_t group) {
    seen |= group;
    Store(end, __builtin_bswap32(group << 8));
    end += 3;
  };
  size_t i = 0;
  for (; i + 4 <= digits.size(); i += 4) {
    put(at(i) << 18 | at(i + 1) << 12 | at(i + 2) << 6 | at(i + 3));
  }
  if (i < digits.size()) {
    put(at(i) << 18 | at(i + 1) << 12 | (i + 2 < digits.size() ? at(i + 2) << 6 : 0));
  }
  if (seen >> 24 != 0) return std::nullopt;
  return std::string_view(bytes, size);
}

}  // namespace millrace
