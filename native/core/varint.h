// Numbers in groups of seven bits, lowest first, as Protobuf, Avro, Parquet and Snappy write them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace millrace {

inline constexpr size_t kMaxVarintBytes = 10;

inline char* PutVarint(uint64_t value, char* to) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<char>(value | 0x80);
  *to++ = static_cast<char>(value);
  return to;
}

template <typename Unsigned>
constexpr Unsigned ToZigZag(Unsigned bits) {
  return bits << 1 ^ (0 - (bits >> (8 * sizeof(Unsigned) - 1)));
}

template <typename Unsigned>
constexpr Unsigned FromZigZag(Unsigned bits) {
  return bits >> 1 ^ (0 - (bits & 1));
}

}  // namespace millrace
