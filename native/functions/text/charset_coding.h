// From UTF-8 to another charset, and back. Java counterparts: String.getBytes and new String.
// `entry_at` gives the CharacterTable::Entry of a character; or, for decoding, that of a byte or a
// pair of bytes. There is no result where only Java can tell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/arena.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace {

// As TextFacts.java numbers them. The functions here take neither of the first two.
enum class CharsetKind : char {
  kOther,
  kUtf8,
  kUtf16,
  kUtf16Big,
  kUtf16Little,
  kTable,
  kAsciiAndTable
};

// Requires: valid UTF-8.
std::string_view EncodeUtf16(std::string_view text, CharsetKind kind, TextBuffer& out);
std::optional<std::string_view> DecodeUtf16(std::string_view bytes, CharsetKind kind,
                                            TextBuffer& out);

template <typename EntryAt>
std::optional<std::string_view> EncodeText(std::string_view text, CharsetKind kind,
                                           EntryAt entry_at, Arena& arena, TextBuffer& out) {
  if (kind == CharsetKind::kAsciiAndTable && IsAscii(text)) return text;
  text = RepairUtf8(text, arena);
  out.Truncate(0);
  if (kind < CharsetKind::kTable) return EncodeUtf16(text, kind, out);
  for (size_t i = 0; i < text.size();) {
    const auto entry = entry_at(NextCodePoint(text, i));
    if (entry.size() == 0) return std::nullopt;
    entry.AppendTo(out);
  }
  return out.Finish();
}

template <typename EntryAt>
std::optional<std::string_view> DecodeText(std::string_view bytes, CharsetKind kind,
                                           EntryAt entry_at, TextBuffer& out) {
  if (kind == CharsetKind::kAsciiAndTable && IsAscii(bytes)) return bytes;
  out.Truncate(0);
  if (kind < CharsetKind::kTable) return DecodeUtf16(bytes, kind, out);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const char32_t first = static_cast<uint8_t>(bytes[i]);
    auto entry = entry_at(first);
    if (entry.size() == 0 && first != 0 && ++i < bytes.size()) {
      entry = entry_at(first << 8 | static_cast<uint8_t>(bytes[i]));
    }
    if (entry.size() == 0) return std::nullopt;
    entry.AppendTo(out);
  }
  return out.Finish();
}

}  // namespace millrace
