// The bytes that an encoder writes. Growing moves them, so remember offsets and not pointers.
#pragma once

#include <cstddef>
#include <cstring>
#include <exception>
#include <memory>
#include <optional>
#include <string_view>

#include "core/memory_budget.h"

namespace millrace {

class ByteBuffer {
 public:
  static constexpr size_t kMaxBytes = size_t{256} << 20;

  // Thrown in place of growing beyond kMaxBytes.
  struct TooLarge : std::exception {};

  char* data() const { return bytes_.get(); }
  size_t size() const { return size_; }

  // Where the next bytes go, with room for `count`. Commit then says where they ended.
  char* Reserve(size_t count) {
    if (count >= capacity_ - size_) [[unlikely]] {
      Grow(count);
    }
    return data() + size_;
  }
  void Commit(const char* end) { size_ = static_cast<size_t>(end - data()); }

  void Append(char byte) {
    *Reserve(1) = byte;
    ++size_;
  }
  void Append(std::string_view bytes) {
    if (bytes.empty()) return;
    std::memcpy(Reserve(bytes.size()), bytes.data(), bytes.size());
    size_ += bytes.size();
  }

  void Truncate(size_t size) { size_ = size; }
  // Also gives back what a huge message has taken.
  void Clear();

 private:
  void Grow(size_t count);

  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0;
  size_t capacity_ = 0;
  std::optional<MemoryAccount> account_;
};

}  // namespace millrace
