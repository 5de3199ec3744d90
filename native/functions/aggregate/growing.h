// A sequence in an arena that grows at its end. It may begin as a view of memory that is not its
// own. What it has handed out is never overwritten by appending.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "core/arena.h"

namespace millrace::aggregate {

template <typename T>
class Growing {
 public:
  Growing() = default;
  explicit Growing(std::span<const T> borrowed) : items_(borrowed) {}

  std::span<const T> items() const { return items_; }

  void Reserve(size_t count, Arena& arena) {
    if (count <= room_) return;
    const size_t size = items_.size();
    T* moved = arena.Allocate<T>(2 * (size + count));
    end_ = std::ranges::copy(items_, moved).out;
    items_ = {moved, size};
    room_ = size + 2 * count;
  }
  void Append(std::span<const T> more, Arena& arena) {
    Reserve(more.size(), arena);
    end_ = std::ranges::copy(more, end_).out;
    room_ -= more.size();
    items_ = {items_.data(), items_.size() + more.size()};
  }
  void Add(const T& item, Arena& arena) { Append({&item, 1}, arena); }

  void RemoveFirst() { items_ = items_.subspan(1); }
  // Requires: nothing is borrowed.
  void Remove(size_t index) {
    T* first = end_ - items_.size();
    std::copy_backward(first, first + index, first + index + 1);
    RemoveFirst();
  }

 private:
  std::span<const T> items_;
  T* end_ = nullptr;  // Of the items, if they are its own.
  size_t room_ = 0;
};

}  // namespace millrace::aggregate
