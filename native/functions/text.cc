#include "functions/text.h"

#include <algorithm>
#include <cstdint>

#include "functions/text_buffer.h"

namespace millrace {
namespace {

struct Sequence {
  size_t size;
  bool valid;
};

// The first character, or the bytes that Java's decoder replaces by one U+FFFD.
// Requires: the text begins beyond ASCII.
inline Sequence FirstSequence(std::string_view text) {
  const auto first = static_cast<uint8_t>(text[0]);
  if (first < 0xC2 || first > 0xF4 || text.size() == 1) return {1, false};
  const auto second = static_cast<uint8_t>(text[1]);
  const uint8_t least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  if (second < least || second > (first == 0xF4 ? 0x8F : 0xBF)) return {1, false};
  const size_t size = CharSize(text[0]);
  for (size_t i = 2; i < size; ++i) {
    if (i == text.size() || !IsContinuation(text[i])) return {i, false};
  }
  return {size, first != 0xED || second < 0xA0};
}

}  // namespace

bool IsValidUtf8(std::string_view text) {
  if (IsAscii(text)) return true;
  for (size_t i = 0; i < text.size();) {
    if (static_cast<uint8_t>(text[i]) < 0x80) {
      ++i;
      continue;
    }
    const Sequence sequence = FirstSequence(text.substr(i));
    if (!sequence.valid) return false;
    i += sequence.size;
  }
  return true;
}

std::string_view RepairUtf8(std::string_view text, Arena& arena) {
  if (IsValidUtf8(text)) return text;
  TextBuffer repaired(arena);
  while (!text.empty()) {
    const bool ascii = static_cast<uint8_t>(text[0]) < 0x80;
    const Sequence sequence = ascii ? Sequence{1, true} : FirstSequence(text);
    repaired.Append(sequence.valid ? text.substr(0, sequence.size) : "\uFFFD");
    text.remove_prefix(sequence.size);
  }
  return repaired.Finish();
}

size_t Utf16Length(std::string_view text) {
  if (IsAscii(text)) return text.size();
  size_t count = 0;
  for (const char byte : text) {
    count += (IsContinuation(byte) ? 0 : 1) + (static_cast<uint8_t>(byte) >= 0xF0 ? 1 : 0);
  }
  return count;
}

std::optional<size_t> Utf16Offset(std::string_view text, size_t count) {
  size_t offset = 0;
  while (count > 0 && offset < text.size()) {
    const size_t size = CharSize(text[offset]);
    if (size == 4 && count == 1) return std::nullopt;
    count -= size == 4 ? 2 : 1;
    offset += size;
  }
  return offset;
}

size_t CharCount(std::string_view text) {
  if (IsAscii(text)) return text.size();
  size_t count = 0;
  for (size_t i = 0; i < text.size(); i += CharSize(text[i])) ++count;
  return count;
}

size_t CharOffset(std::string_view text, size_t count) {
  size_t offset = 0;
  for (; count > 0 && offset < text.size(); --count) offset += CharSize(text[offset]);
  return offset;
}

std::string_view PadBytes(std::string_view bytes, size_t added, char filler, Arena& arena) {
  char* padded = arena.Allocate<char>(bytes.size() + added);
  std::fill_n(std::ranges::copy(bytes, padded).out, added, filler);
  return {padded, bytes.size() + added};
}

int CompareText(std::string_view left, std::string_view right, bool both_java_strings) {
  if (both_java_strings) {
    const auto [l, r] = std::ranges::mismatch(left, right);
    if (l != left.end() && r != right.end()) {
      // Surrogates, which stand for the characters of four bytes, come before U+E000.
      const auto rank = [](uint8_t byte) {
        return byte == 0xEE || byte == 0xEF ? byte + 16 : byte;
      };
      return rank(static_cast<uint8_t>(*l)) - rank(static_cast<uint8_t>(*r));
    }
  }
  return left.compare(right);
}

}  // namespace millrace
