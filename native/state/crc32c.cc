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

constexpr uint32_t AddByte(uint32_t state, uint8_t byte) {
  return state >> 8 ^ kByteRemainders[(state ^ byte) & 0xFF];
}

#ifdef __SSE4_2__
// The instruction takes three cycles, and one can start in each. So three lanes of a block are
// summed side by side, and then joined: the checksum is linear in its state and in the bytes.
constexpr size_t kLaneBytes = 512;

// What each byte of a state becomes over a lane of zeros.
constexpr auto kOverALane = [] {
  std::array<std::array<uint32_t, 256>, 4> moved{};
  for (uint32_t bit = 0; bit < 32; ++bit) {
    uint32_t state = 1U << bit;
    for (size_t i = 0; i < kLaneBytes; ++i) state = AddByte(state, 0);
    const uint32_t high = 1U << bit % 8;
    for (uint32_t low = 0; low < high; ++low)
      moved[bit / 8][high | low] = moved[bit / 8][low] ^ state;
  }
  return moved;
}();

uint64_t SkipLane(uint64_t state) {
  return kOverALane[0][state & 0xFF] ^ kOverALane[1][state >> 8 & 0xFF] ^
         kOverALane[2][state >> 16 & 0xFF] ^ kOverALane[3][state >> 24];
}

uint64_t AddBlock(uint64_t first, const char* block) {
  uint64_t second = 0;
  uint64_t third = 0;
  for (const char* word = block; word < block + kLaneBytes; word += 8) {
    first = __builtin_ia32_crc32di(first, Load<uint64_t>(word));
    second = __builtin_ia32_crc32di(second, Load<uint64_t>(word + kLaneBytes));
    third = __builtin_ia32_crc32di(third, Load<uint64_t>(word + 2 * kLaneBytes));
  }
  return SkipLane(SkipLane(first) ^ second) ^ third;
}
#endif

}  // namespace

uint32_t ExtendCrc32c(uint32_t crc, std::string_view bytes) {
  uint64_t state = ~crc;
  size_t i = 0;
#ifdef __SSE4_2__
  for (; i + 3 * kLaneBytes <= bytes.size(); i += 3 * kLaneBytes) {
    state = AddBlock(state, bytes.data() + i);
  }
  for (; i + 8 <= bytes.size(); i += 8) {
    state = __builtin_ia32_crc32di(state, Load<uint64_t>(bytes.data() + i));
  }
#endif
  for (; i < bytes.size(); ++i) {
    state = AddByte(static_cast<uint32_t>(state), static_cast<uint8_t>(bytes[i]));
  }
  return ~static_cast<uint32_t>(state);
}

}  // namespace millrace
