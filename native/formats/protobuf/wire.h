// The primitives of Protobuf's encoding.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/varint.h"

namespace millrace::protobuf {

enum class WireType : uint8_t { kVarint, kFixed64, kSized, kStartGroup, kEndGroup, kFixed32 };

constexpr uint32_t Tag(uint32_t number, WireType type) {
  return number << 3 | static_cast<uint32_t>(type);
}
constexpr uint32_t NumberOf(uint32_t tag) { return tag >> 3; }
constexpr WireType WireTypeOf(uint32_t tag) { return static_cast<WireType>(tag & 7); }

// Returns the varint's end, or nullptr. It may read kMaxVarintBytes, so the caller checks the end.
// What Java makes of a tenth byte other than 1 depends on where the message ends.
inline const char* ReadVarint(const char* at, uint64_t& value) {
  value = static_cast<uint8_t>(*at++);
  if (value < 0x80) [[likely]] {
    return at;
  }
  value &= 0x7F;
#pragma GCC unroll 8
  for (int shift = 7; shift < 63; shift += 7) {
    const uint64_t byte = static_cast<uint8_t>(*at++);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return at;
  }
  value |= uint64_t{1} << 63;
  return *at == 1 ? at + 1 : nullptr;
}

}  // namespace millrace::protobuf
