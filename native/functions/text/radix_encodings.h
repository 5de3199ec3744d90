// Bytes as digits of base 16 and base 64. Flink counterparts: EncodingUtils and java.util.Base64.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

// kTen is 'a' or 'A'. Returns the end of what it wrote.
template <char kTen>
char* PutHex(std::string_view bytes, char* to) {
  static constexpr auto kPairs = [] {
    const auto digit = [](size_t value) { return value < 10 ? '0' + value : kTen + value - 10; };
    std::array<uint16_t, 256> pairs{};
    for (size_t i = 0; i < pairs.size(); ++i) {
      pairs[i] = static_cast<uint16_t>(digit(i / 16) | digit(i % 16) << 8);
    }
    return pairs;
  }();
  for (const char byte : bytes) {
    Store(to, kPairs[static_cast<uint8_t>(byte)]);
    to += 2;
  }
  return to;
}

// -1 for what is not an ASCII digit of base 16.
inline int HexDigitValue(char digit) {
  static constexpr auto kValues = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (int8_t i = 0; i < 10; ++i) values['0' + i] = i;
    for (int8_t i = 10; i < 16; ++i) values['a' + i - 10] = values['A' + i - 10] = i;
    return values;
  }();
  return kValues[static_cast<uint8_t>(digit)];
}

constexpr size_t Base64Size(size_t bytes) { return (bytes + 2) / 3 * 4; }
// With padding. Returns the end of what it wrote.
char* PutBase64(std::string_view bytes, char* to);

}  // namespace millrace
