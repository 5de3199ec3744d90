// Bump allocation for what lives as long as one batch: columns, selections, strings.
// After the first few batches an arena asks the system for nothing. What it holds counts against
// the budget of the thread that first fills it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/memory_budget.h"
#include "core/unaligned.h"

namespace millrace {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  // Uninitialised room for `count` values.
  template <typename T>
  T* Allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    const size_t size = count * sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    size_t start = RoundUp(used_, alignof(T));
    if (start + size >= capacity_) [[unlikely]] {
      Grow(size);
      start = 0;
    }
    used_ = start + size;
    return reinterpret_cast<T*>(chunk_ + start);
  }

  template <typename T>
  T* AllocateZeroed(size_t count) {
    T* values = Allocate<T>(count);
    std::memset(static_cast<void*>(values), 0, count * sizeof(T));  // NOLINT(bugprone-sizeof-*)
    return values;
  }

  // Uninitialised bytes, aligned for any value.
  char* AllocateAligned(size_t size) {
    return reinterpret_cast<char*>(Allocate<__int128>((size + 15) / 16));
  }

  std::string_view Copy(std::string_view bytes) {
    char* copy = Allocate<char>(bytes.size());
    CopyBytes(copy, bytes.data(), bytes.size());
    return {copy, bytes.size()};
  }

  // Ends the life of everything allocated so far.
  void Reset();

 private:
  void Grow(size_t size);

  std::vector<std::unique_ptr<char[]>> chunks_;
  char* chunk_ = nullptr;  // The last of `chunks_`, and the largest.
  size_t used_ = 0;
  size_t capacity_ = 0;
  std::optional<MemoryAccount> account_;
};

}  // namespace millrace
