#include "functions/text/text.h"

#include <algorithm>
#include <cstdint>

namespace millrace {
namespace {

size_t CharSize(char first) {
  const auto byte = static_cast<uint8_t>(first);
  if (byte < 0xC2 || byte >= 0xF8) return 1;
  if (byte < 0xE0) return 2;
  return byte < 0xF0 ? 3 : 4;
}

// Whether `bytes`, which are as many as their first announces, encode a character beyond ASCII.
bool IsWellFormed(std::string_view bytes) {
  if (bytes.size() == 1) return false;
  uint32_t code = static_cast<uint8_t>(bytes[0]) & (0x7FU >> bytes.size());
  for (const char byte : bytes.substr(1)) {
    if ((byte & 0xC0) != 0x80) return false;
    code = code << 6 | (byte & 0x3F);
  }
  if (bytes.size() == 3) return code >= 0x800 && (code < 0xD800 || code > 0xDFFF);
  return bytes.size() == 2 || (code >= 0x10000 && code <= 0x10FFFF);
}

}  // namespace

bool IsValidUtf8(std::string_view text) {
  if (IsAscii(text)) return true;
  while (!text.empty()) {
    const size_t size = CharSize(text[0]);
    const bool ascii = static_cast<uint8_t>(text[0]) < 0x80;
    if (!ascii && (size > text.size() || !IsWellFormed(text.substr(0, size)))) return false;
    text.remove_prefix(size);
  }
  return true;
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

std::string_view FitText(std::string_view text, size_t length, bool pad, Arena& arena) {
  const size_t count = CharCount(text);
  if (count > length) return text.substr(0, CharOffset(text, length));
  return pad && count < length ? PadBytes(text, length - count, ' ', arena) : text;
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
