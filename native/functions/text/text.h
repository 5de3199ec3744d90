// Flink's view of UTF-8, which it never validates. Flink counterpart: BinaryStringData.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "core/arena.h"
#include "core/unaligned.h"

namespace millrace {

// Loads overlap, so that texts of similar sizes take the same branches.
inline bool IsAscii(std::string_view text) {
  const char* data = text.data();
  const size_t size = text.size();
  uint64_t bits = 0;
  if (size > 8) {
    for (size_t i = 0; i < size - 8; i += 8) bits |= Load<uint64_t>(data + i);
    bits |= Load<uint64_t>(data + size - 8);
  } else if (size > 4) {
    bits = Load<uint32_t>(data) | Load<uint32_t>(data + size - 4);
  } else if (size > 1) {
    bits = Load<uint16_t>(data) | Load<uint16_t>(data + size - 2);
  } else if (size == 1) {
    bits = Load<uint8_t>(data);
  }
  return (bits & 0x8080808080808080U) == 0;
}

// Whether the text comes back unchanged from a Java String.
bool IsValidUtf8(std::string_view text);
// What does come back: the text itself, or a copy with U+FFFD for each malformed sequence.
std::string_view RepairUtf8(std::string_view text, Arena& arena);

inline bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

// The bytes that a character's first announces, or 1 if it cannot begin one.
inline size_t CharSize(char first) {
  const auto byte = static_cast<uint8_t>(first);
  if (byte < 0xC2 || byte >= 0xF8) return 1;
  if (byte < 0xE0) return 2;
  return byte < 0xF0 ? 3 : 4;
}

// Reads the character at `offset`, and moves past it. Requires: valid UTF-8; a character is there.
inline char32_t NextCodePoint(std::string_view text, size_t& offset) {
  const auto first = static_cast<uint8_t>(text[offset++]);
  if (first < 0x80) return first;
  const auto next = [&] { return static_cast<char32_t>(text[offset++] & 0x3F); };
  char32_t code = (first & 0x1FU) << 6 | next();
  if (first < 0xE0) return code;
  code = (code & 0x3FFU) << 6 | next();
  return first < 0xF0 ? code : code << 6 | next();
}

// Writes up to four bytes, and returns their end. As in Java, a lone surrogate becomes '?'.
inline char* PutCodePoint(char32_t code, char* to) {
  const auto put = [&](char32_t byte) { *to++ = static_cast<char>(byte); };
  if (code < 0x80 || (code >= 0xD800 && code <= 0xDFFF)) {
    put(code < 0x80 ? code : U'?');
    return to;
  }
  if (code < 0x800) {
    put(0xC0 | code >> 6);
  } else {
    if (code < 0x10000) {
      put(0xE0 | code >> 12);
    } else {
      put(0xF0 | code >> 18);
      put(0x80 | (code >> 12 & 0x3F));
    }
    put(0x80 | (code >> 6 & 0x3F));
  }
  put(0x80 | (code & 0x3F));
  return to;
}

// String.length(). Requires: valid UTF-8.
size_t Utf16Length(std::string_view text);
// The bytes that the first `count` UTF-16 units take, at most all. Empty if that parts a pair of
// surrogates. Requires: valid UTF-8.
std::optional<size_t> Utf16Offset(std::string_view text, size_t count);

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

// A byte that cannot begin a character counts as one.
size_t CharCount(std::string_view text);
// The bytes that the first `count` characters take. Exceeds the size if the last is cut short.
size_t CharOffset(std::string_view text, size_t count);

std::string_view PadBytes(std::string_view bytes, size_t added, char filler, Arena& arena);

// Negative, zero or positive. Two Java strings are ordered by UTF-16 units, others by bytes.
int CompareText(std::string_view left, std::string_view right, bool both_java_strings);

}  // namespace millrace
