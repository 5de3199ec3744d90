// Builds the texts that functions and codecs return.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

#include "core/arena.h"
#include "core/unicode.h"

namespace millrace {

// Copies the text, and returns the copy's end. A short one costs no call.
inline char* PutText(std::string_view text, char* to) {
  const char* from = text.data();
  const size_t size = text.size();
  // Keeps GCC from seeing that a text is in a small array, and warning of the branches for more.
  __asm__("" : "+r"(from), "+r"(to));
  if (size > 32) {
    std::memcpy(to, from, size);
  } else if (size >= 16) {
    std::memcpy(to, from, 16);
    std::memcpy(to + size - 16, from + size - 16, 16);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
  return to + size;
}

// Writes texts of unknown sizes into an arena, one after the other. One buffer serves all rows of
// a batch: the room that a text leaves goes to the next. Throws UserError for a text above 2 GiB.
class TextBuffer {
 public:
  explicit TextBuffer(Arena& arena) : arena_(arena) {}

  // Room for `size` more bytes. CommitTo then says where the written ones end.
  char* Reserve(size_t size) {
    if (size >= static_cast<size_t>(limit_ - end_)) [[unlikely]] {
      Grow(size);
    }
    return end_;
  }
  void CommitTo(char* end) { end_ = end; }

  void Append(std::string_view text) { end_ = PutText(text, Reserve(text.size())); }
  void Append(char byte) {
    *Reserve(1) = byte;
    ++end_;
  }
  void Append(size_t count, char byte) {
    std::memset(Reserve(count), byte, count);
    end_ += count;
  }
  void AppendCodePoint(char32_t code) { end_ = PutCodePoint(code, Reserve(4)); }

  // Of the text in hand. Its bytes may move, but earlier views of them stay readable.
  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  std::string_view view() const { return {begin_, size()}; }
  void Truncate(size_t size) { end_ = begin_ + size; }

  // Returns the text in hand, which lives as long as the arena's contents, and begins another.
  std::string_view Finish() {
    const std::string_view text = begin_ == nullptr ? "" : view();
    begin_ = end_;
    return text;
  }

 private:
  void Grow(size_t added);

  Arena& arena_;
  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
  size_t least_block_ = 256;
};

}  // namespace millrace
