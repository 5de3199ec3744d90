// Flink's view of UTF-8, which it never validates. Flink counterpart: BinaryStringData.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/arena.h"
#include "core/unaligned.h"
#include "core/unicode.h"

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

// String.length(). Requires: valid UTF-8.
size_t Utf16Length(std::string_view text);
// The bytes that the first `count` UTF-16 units take, at most all. Empty if that parts a pair of
// surrogates. Requires: valid UTF-8.
std::optional<size_t> Utf16Offset(std::string_view text, size_t count);

// A byte that cannot begin a character counts as one.
size_t CharCount(std::string_view text);
// The bytes that the first `count` characters take. Exceeds the size if the last is cut short.
size_t CharOffset(std::string_view text, size_t count);

std::string_view PadBytes(std::string_view bytes, size_t added, char filler, Arena& arena);

// Negative, zero or positive. Two Java strings are ordered by UTF-16 units, others by bytes.
int CompareText(std::string_view left, std::string_view right, bool both_java_strings);

}  // namespace millrace
