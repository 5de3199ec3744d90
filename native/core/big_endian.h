// Numbers with their highest byte first, as Java's DataOutput and BigInteger write them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

// The low `width` bytes of `number`. Requires: width <= 8.
inline void AppendBigEndian(uint64_t number, size_t width, std::string& to) {
  const uint64_t swapped = __builtin_bswap64(number);
  to.append(reinterpret_cast<const char*>(&swapped) + 8 - width, width);
}

inline uint64_t ReadBigEndian(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

// Eight bytes that sort as the numbers do.
inline void StoreOrdered(char* to, int64_t number) {
  Store(to, __builtin_bswap64(static_cast<uint64_t>(number ^ INT64_MIN)));
}

inline int64_t LoadOrdered(const char* from) {
  return static_cast<int64_t>(__builtin_bswap64(Load<uint64_t>(from))) ^ INT64_MIN;
}

// In two's complement, as a decimal's unscaled value is stored. No bytes give 0.
template <typename Signed>
Signed ReadSignedBigEndian(std::string_view bytes) {
  if (bytes.empty()) return 0;
  auto number = static_cast<Signed>(static_cast<int8_t>(bytes[0]));
  for (size_t i = 1; i < bytes.size(); ++i) number = number << 8 | static_cast<uint8_t>(bytes[i]);
  return number;
}

}  // namespace millrace
