// Code points, in UTF-8 and in the UTF-16 of Java's strings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace millrace {

constexpr bool IsHighSurrogate(char32_t unit) { return unit >> 10 == 0xD800 >> 10; }
constexpr bool IsLowSurrogate(char32_t unit) { return unit >> 10 == 0xDC00 >> 10; }
constexpr bool IsSurrogate(char32_t unit) { return unit >> 11 == 0xD800 >> 11; }

// Requires: code > 0xFFFF.
constexpr char32_t HighSurrogate(char32_t code) { return 0xD7C0 + (code >> 10); }
constexpr char32_t LowSurrogate(char32_t code) { return 0xDC00 | (code & 0x3FF); }

constexpr char32_t JoinSurrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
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
  if (code < 0x80 || IsSurrogate(code)) {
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

}  // namespace millrace
