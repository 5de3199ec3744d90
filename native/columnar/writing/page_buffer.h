// Bytes that grow from nothing, since a sink may have tens of thousands of such buffers. Their
// owner reports their capacity to the budget.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "core/unaligned.h"

namespace millrace::writing {

class PageBuffer {
 public:
  // This many bytes after the reserved ones may be read and overwritten.
  static constexpr size_t kSlack = 16;

  PageBuffer() = default;
  PageBuffer(PageBuffer&& other) noexcept { *this = std::move(other); }
  PageBuffer& operator=(PageBuffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~PageBuffer();

  char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  std::string_view view() const { return {data_, size_}; }

  // Where the next bytes go, with room for `count`. Commit then says where they ended.
  char* Reserve(size_t count) {
    if (count + kSlack > capacity_ - size_) [[unlikely]] {
      Grow(count);
    }
    return data_ + size_;
  }
  void Commit(const char* end) { size_ = end - data_; }

  // Appends `count` uninitialised values.
  template <typename T = char>
  T* Extend(size_t count) {
    char* start = Reserve(count * sizeof(T));
    size_ += count * sizeof(T);
    return reinterpret_cast<T*>(start);
  }
  void Append(std::string_view bytes) {
    CopyBytes(Extend(bytes.size()), bytes.data(), bytes.size());
  }
  void Truncate(size_t size) { size_ = size; }

 private:
  void Grow(size_t count);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace millrace::writing
