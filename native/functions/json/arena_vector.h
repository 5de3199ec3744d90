// A list of plain values that grows in an arena, and so counts against the memory budget.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "core/arena.h"
#include "core/unaligned.h"

namespace millrace::json {

template <typename T>
class ArenaVector {
 public:
  explicit ArenaVector(Arena& arena) : arena_(&arena) {}

  size_t size() const { return size_; }
  T* data() const { return data_; }
  T& operator[](size_t index) const { return data_[index]; }
  std::span<T> From(size_t first) const { return {data_ + first, size_ - first}; }

  void Add(const T& value) {
    if (size_ == capacity_) [[unlikely]] {
      Grow(size_ + 1);
    }
    data_[size_++] = value;
  }
  // What it adds is uninitialised.
  void Resize(size_t size) {
    if (size > capacity_) Grow(size);
    size_ = size;
  }

 private:
  [[gnu::noinline]] void Grow(size_t least) {
    capacity_ = std::max(least, 2 * capacity_ + 32);
    T* grown = arena_->Allocate<T>(capacity_);
    CopyBytes(grown, data_, size_ * sizeof(T));
    data_ = grown;
  }

  Arena* arena_;
  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace millrace::json
