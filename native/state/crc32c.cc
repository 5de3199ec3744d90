#include "state/crc32c.h"

#include <array>
#include <cstddef>

#include "core/unaligned.h"

namespace millrace {
namespace {

constexpr std::array<uint32_t, 256> kByteRemainders = [] {
  std::array<uint32_t, 256> remainders{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * 0x82F63B78U;
    remainders[byte] = remainder;
  }
  return remainders;
}();

}  // namespace

uint32_t ExtendCrc32c(uint32_t crc, std::string_view bytes) {
  uint64_t state = ~crc;
  size_t i = 0;
#ifdef __SSE4_2__
  for (; i + 8 <= bytes.size(); i += 8) {
    state = __builtin_ia32_crc32di(state, Load<uint64_t>(bytes.data() + i));
  }
#endif
  for (; i < bytes.size(); ++i) {
    state = state >> 8 ^ kByteRemainders[(state ^ static_cast<uint8_t>(bytes[i])) & 0xFF];
  }
  return ~static_cast<uint32_t>(state);
}

}  // namespace millrace
