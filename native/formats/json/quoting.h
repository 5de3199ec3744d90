// Strings as Jackson writes them into bytes. Jackson counterpart: UTF8JsonGenerator, which escapes
// what it does in a String and also both surrogates of a character beyond U+FFFF.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/unaligned.h"
#include "formats/byte_buffer.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

// Copies the text, and returns whether all of it is ASCII that needs no escape. Loads overlap, so
// that none goes beyond the text.
inline bool CopyIfPlain(std::string_view text, char* to) {
  using Bytes = int8_t __attribute__((vector_size(16)));
  using Words = uint64_t __attribute__((vector_size(16)));
  const auto special = [](Bytes bytes) {
    return reinterpret_cast<Words>((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
  };
  const char* from = text.data();
  const size_t size = text.size();
  Words found = {};
  if (size >= 16) {
    const auto copy = [&](size_t offset) {
      const auto bytes = Load<Bytes>(from + offset);
      Store(to + offset, bytes);
      found |= special(bytes);
    };
    for (size_t offset = 0; offset < size - 16; offset += 16) copy(offset);
    copy(size - 16);
  } else if (size >= 4) {
    const size_t step = size >= 8 ? 4 : 0;
    const auto copy = [&](size_t offset) {
      const auto bytes = Load<uint32_t>(from + offset);
      Store(to + offset, bytes);
      return uint64_t{bytes};
    };
    found = special(reinterpret_cast<Bytes>(
        Words{copy(0) << 32 | copy(step), copy(size - 4 - step) << 32 | copy(size - 4)}));
  } else {
    for (const char c : text) {
      if (static_cast<int8_t>(c) < ' ' || c == '"' || c == '\\') return false;
      *to++ = c;
    }
  }
  return (found[0] | found[1]) == 0;
}

// AppendJacksonString for any text.
bool AppendSpecialString(std::string_view text, ByteBuffer& out, TextBuffer& scratch);

// Returns false for invalid UTF-8. Drops the text that `scratch` has in hand.
inline bool AppendJacksonString(std::string_view text, ByteBuffer& out, TextBuffer& scratch) {
  char* const open = out.Reserve(text.size() + 2);
  if (!CopyIfPlain(text, open + 1)) return AppendSpecialString(text, out, scratch);
  char* const close = open + 1 + text.size();
  *open = *close = '"';
  out.Commit(close + 1);
  return true;
}

}  // namespace millrace::json
