#include "formats/json/quoting.h"

#include <simdjson.h>

#include <algorithm>
#include <cstdint>

#include "core/unicode.h"
#include "functions/json/scalar_text.h"
#include "functions/text/radix_encodings.h"

namespace millrace::json {
namespace {

// The offset of the first character of four bytes, or the size.
size_t FindBeyondBmp(std::string_view text) {
  size_t offset = 0;
  for (; offset + 8 <= text.size(); offset += 8) {
    const auto bytes = Load<uint64_t>(text.data() + offset);
    if ((bytes & bytes << 1 & bytes << 2 & bytes << 3 & 0x8080808080808080U) != 0) break;
  }
  while (offset < text.size() && static_cast<uint8_t>(text[offset]) < 0xF0) ++offset;
  return offset;
}

void AppendUnit(uint32_t unit, ByteBuffer& out) {
  const char bytes[] = {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  out.Commit(PutHex<'A'>({bytes, 2}, PutText("\\u", out.Reserve(6))));
}

}  // namespace

bool AppendSpecialString(std::string_view text, ByteBuffer& out, TextBuffer& scratch) {
  if (!simdjson::validate_utf8(text)) return false;
  scratch.Truncate(0);
  AppendQuoted(text, scratch);
  for (text = scratch.view();;) {
    size_t offset = FindBeyondBmp(text);
    out.Append(text.substr(0, offset));
    if (offset == text.size()) return true;
    const char32_t code = NextCodePoint(text, offset);
    AppendUnit(HighSurrogate(code), out);
    AppendUnit(LowSurrogate(code), out);
    text.remove_prefix(offset);
  }
}

}  // namespace millrace::json
