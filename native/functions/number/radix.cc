// BIN and HEX of integers: the 64 bits of the sign-extended value, without leading zeros.
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/unaligned.h"
#include "functions/number/families.h"

namespace millrace {
namespace {

constexpr uint64_t kEachByte = 0x0101010101010101U;

// Eight digits of a byte, the highest first.
uint64_t BinaryDigits(uint64_t bits) {
  return ((bits & 0xFF) * 0x8040201008040201U >> 7 & kEachByte) + '0' * kEachByte;
}

// Eight digits of 32 bits, the highest first.
uint64_t HexadecimalDigits(uint64_t bits) {
  bits &= 0xFFFFFFFFU;
  bits = (bits | bits << 16) & 0x0000FFFF0000FFFFU;
  bits = (bits | bits << 8) & 0x00FF00FF00FF00FFU;
  bits = __builtin_bswap64((bits | bits << 4) & 0xF * kEachByte);
  const uint64_t letters = (bits + 6 * kEachByte) >> 4 & kEachByte;
  return bits + '0' * kEachByte + ('A' - '9' - 1) * letters;
}

template <size_t kDigitBits, auto kEightDigits>
std::string_view Print(KernelCall& call, int64_t value) {
  auto bits = static_cast<uint64_t>(value);
  const size_t count = (std::bit_width(bits | 1) + kDigitBits - 1) / kDigitBits;
  const size_t room = RoundUp(count, 8);
  char* text = call.arena.Allocate<char>(room);
  for (size_t end = room; end > 0; end -= 8, bits >>= 8 * kDigitBits) {
    Store(text + end - 8, kEightDigits(bits));
  }
  return {text + room - count, count};
}

}  // namespace

void RegisterRadixes(FunctionRegistry& registry) {
  constexpr KernelTraits kString{.java_objects = true};
  registry.AddScalar<Print<1, BinaryDigits>, kString>("BIN");
  registry.AddScalar<Print<4, HexadecimalDigits>, kString>("HEX");
}

}  // namespace millrace
