// Scalars as Jackson writes them into a String.
#pragma once

#include <cstdint>
#include <string_view>

#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

// Escapes only quotes, backslashes and control characters.
void AppendQuoted(std::string_view text, TextBuffer& out);
void AppendQuotedBase64(std::string_view bytes, TextBuffer& out);

// BigDecimal.toString of a JSON number. Requires: its exponent has at most nine digits.
void AppendBigDecimal(std::string_view number, TextBuffer& out);

// DateTimeFormatter's ISO_LOCAL_DATE and ISO_LOCAL_DATE_TIME.
void AppendIsoDate(int32_t days, TextBuffer& out);
void AppendIsoDateTime(int32_t days, int64_t nanos_of_day, TextBuffer& out);

}  // namespace millrace::json
