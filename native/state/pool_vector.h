// A growing array in a MemoryPool. All zeros is an empty one, and it has no destructor, so it can
// lie in an entry.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/errors.h"
#include "state/memory_pool.h"

namespace millrace {

template <typename T>
class PoolVector {
 public:
  uint32_t size() const { return size_; }
  T& operator[](size_t position) const { return items_[position]; }
  std::span<T> items() const { return {items_, size_}; }

  void PushBack(T item, MemoryPool& pool) {
    if (size_ == capacity_) [[unlikely]] {
      MILLRACE_CHECK(capacity_ < 1U << 31, "one key has more than 2^31 entries");
      Reallocate(std::max(2 * capacity_, 1U), pool);
    }
    items_[size_++] = item;
  }

  void PopBack(MemoryPool& pool) {
    if (--size_ == 0) return Clear(pool);
    if (size_ < capacity_ / 4) Reallocate(capacity_ / 2, pool);
  }

  void Clear(MemoryPool& pool) {
    if (items_ != nullptr) pool.Free(items_, Bytes(capacity_));
    *this = {};
  }

 private:
  static size_t Bytes(size_t count) { return count * sizeof(T); }  // NOLINT(bugprone-sizeof-*)

  void Reallocate(uint32_t capacity, MemoryPool& pool) {
    T* items = reinterpret_cast<T*>(pool.Allocate(Bytes(capacity)));
    std::copy_n(items_, size_, items);
    if (items_ != nullptr) pool.Free(items_, Bytes(capacity_));
    items_ = items;
    capacity_ = capacity;
  }

  T* items_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace millrace
