// Loads and stores at any address. Like Flink's binary rows, they use the machine's byte order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <string>

namespace millrace {

static_assert(std::endian::native == std::endian::little);

template <typename T>
T Load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

template <typename T>
void Store(void* address, T value) {
  std::memcpy(address, &value, sizeof(T));
}

template <typename T>
void AppendWord(T value, std::string& to) {
  to.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

// Unlike memcpy, accepts the null pointer of an empty view.
inline void CopyBytes(void* to, const void* from, size_t size) {
  if (size != 0) std::memcpy(to, from, size);
}

// Requires: `multiple` is a power of two.
constexpr size_t RoundUp(size_t size, size_t multiple) {
  return (size + multiple - 1) & ~(multiple - 1);
}

}  // namespace millrace
