// A growing array in a MemoryPool. All zeros is an empty one, and it has no destructor, so it can
// lie in an entry. A single pointer needs no array: most keys of a join have one row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

#include "core/errors.h"
#include "state/memory_pool.h"

namespace millrace {

template <typename T>
class PoolVector {
 public:
  uint32_t size() const { return size_; }
  T& operator[](size_t position) const { return data()[position]; }
  std::span<T> items() const { return {data(), size_}; }

  void PushBack(T item, MemoryPool& pool) {
    if (size_ == capacity_) [[unlikely]] {
      MILLRACE_CHECK(capacity_ < 1U << 31, "one key has more than 2^31 entries");
      Reallocate(std::max(2 * capacity_, 1U), pool);
    }
    data()[size_++] = item;
  }

  void PopBack(MemoryPool& pool) {
    if (--size_ == 0) return Clear(pool);
    if (size_ < capacity_ / 4) Reallocate(capacity_ / 2, pool);
  }

  void Clear(MemoryPool& pool) {
    FreeArray(pool);
    *this = {};
  }

 private:
  static constexpr uint32_t kInlineCapacity = std::is_pointer_v<T> ? 1 : 0;

  static size_t Bytes(size_t count) { return count * sizeof(T); }  // NOLINT(bugprone-sizeof-*)

  T* data() const {
    if constexpr (kInlineCapacity != 0) {
      if (capacity_ <= kInlineCapacity) return &storage_.only;
    }
    return storage_.array;
  }

  // Requires: `capacity` is inline only for a vector that is empty.
  void Reallocate(uint32_t capacity, MemoryPool& pool) {
    if (capacity > kInlineCapacity) {
      T* array = reinterpret_cast<T*>(pool.Allocate(Bytes(capacity)));
      std::copy_n(data(), size_, array);
      FreeArray(pool);
      storage_.array = array;
    }
    capacity_ = capacity;
  }

  void FreeArray(MemoryPool& pool) {
    if (capacity_ > kInlineCapacity) pool.Free(storage_.array, Bytes(capacity_));
  }

  mutable union {
    T* array;
    std::conditional_t<kInlineCapacity != 0, T, char> only;
  } storage_ = {};
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace millrace
