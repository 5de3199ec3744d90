#include "columnar/writing/hybrid_encoding.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/varint.h"

namespace millrace::writing {
namespace {

constexpr size_t kGroup = 8;
constexpr size_t kMostGroups = 63;  // Their count then takes one byte.

// Makes `bits` bytes, and may overwrite eight more.
template <typename T>
char* PackGroup(const T* values, int bits, char* to) {
  uint64_t word = 0;
  int used = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < kGroup; ++i) {
    word |= uint64_t{values[i]} << used;
    used += bits;
    Store(to, word);
    to += used / 8;
    word >>= used & ~7;
    used &= 7;
  }
  return to;
}

// Pads the last group with zeros.
template <typename T>
char* PackNextGroup(std::span<const T>& values, int bits, char* to) {
  if (values.size() >= kGroup) [[likely]] {
    to = PackGroup(values.data(), bits, to);
    values = values.subspan(kGroup);
    return to;
  }
  std::array<T, kGroup> last{};
  std::ranges::copy(values, last.begin());
  values = {};
  return PackGroup(last.data(), bits, to);
}

template <typename T>
bool StartsWithRun(std::span<const T> values) {
  return values.size() >= kGroup &&
         std::memcmp(values.data(), values.data() + 1, (kGroup - 1) * sizeof(T)) == 0;
}

template <typename T>
void Encode(std::span<const T> values, int bits, PageBuffer& to) {
  while (!values.empty()) {
    if (StartsWithRun(values)) {
      size_t count = kGroup;
      while (count < values.size() && values[count] == values[0]) ++count;
      AppendRun(values[0], count, bits, to);
      values = values.subspan(count);
      continue;
    }
    char* header = to.Reserve(1 + kMostGroups * bits);
    char* at = header + 1;
    size_t groups = 0;
    do {
      at = PackNextGroup(values, bits, at);
    } while (++groups < kMostGroups && !values.empty() && !StartsWithRun(values));
    *header = static_cast<char>(groups << 1 | 1);
    to.Commit(at);
  }
}

}  // namespace

void AppendRun(uint32_t value, size_t count, int bits, PageBuffer& to) {
  char* at = PutVarint(count << 1, to.Reserve(kMaxVarintBytes + sizeof(value)));
  Store(at, value);
  to.Commit(at + (bits + 7) / 8);
}

void AppendHybrid(std::span<const uint8_t> values, int bits, PageBuffer& to) {
  Encode(values, bits, to);
}

void AppendHybrid(std::span<const uint32_t> values, int bits, PageBuffer& to) {
  Encode(values, bits, to);
}

void AppendBits(std::span<const uint8_t> values, PageBuffer& to) {
  char* at = to.Extend((values.size() + 7) / 8);
  while (!values.empty()) at = PackNextGroup(values, 1, at);
}

}  // namespace millrace::writing
