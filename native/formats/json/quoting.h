// Strings as Jackson writes them into bytes. Jackson counterpart: UTF8JsonGenerator, which escapes
// what it does in a String and also both surrogates of a character beyond U+FFFF.
#pragma once

#include <string_view>

#include "formats/byte_buffer.h"
#include "functions/json/tokens.h"
#include "functions/text/text.h"

namespace millrace::json {

// AppendJacksonString for any text.
bool AppendSpecialString(std::string_view text, ByteBuffer& out, TextBuffer& scratch);

// Returns false for invalid UTF-8. Drops the text that `scratch` has in hand.
inline bool AppendJacksonString(std::string_view text, ByteBuffer& out, TextBuffer& scratch) {
  // The copy is searched, since nothing readable need follow the text itself.
  constexpr size_t kSearchedBeyond = 16;
  char* const open = out.Reserve(text.size() + 2 + kSearchedBeyond);
  *open = '"';
  char* const close = PutText(text, open + 1);
  *close = '"';
  if (FindSpecialByte(open + 1) != close) return AppendSpecialString(text, out, scratch);
  out.Commit(close + 1);
  return true;
}

}  // namespace millrace::json
