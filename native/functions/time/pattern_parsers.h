// The three parsers that Flink's functions use. All require valid UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/host.h"
#include "functions/text.h"
#include "functions/time/time_locale.h"
#include "functions/time/time_pattern.h"
#include "functions/vector.h"

namespace millrace {

enum class Outcome : uint8_t {
  kParsed,
  kMismatch,    // Java's parser refuses the text.
  kImpossible,  // It accepts the text, but its fields make no LocalDateTime.
  kUnsure,      // Only the JVM can tell.
};

struct ParsedTime {
  Outcome outcome;
  Timestamp time = {};
};

// Gives a wall time in milliseconds, with 1970-01-01 00:00 for the fields that the text lacks, as
// DateTimeUtils.fromTemporalAccessor does. Requires: a valid modern pattern.
ParsedTime ParseModern(const TimePattern& pattern, std::string_view text, TimeLocale& locale,
                       Host& host);

// Gives an epoch time. Requires: a valid classic pattern.
ParsedTime ParseClassic(const TimePattern& pattern, std::string_view text, const Zone& zone,
                        TimeLocale& locale, Host& host);

// Gives the wall time of java.sql.Timestamp.valueOf, or of java.sql.Date.valueOf if there is no
// space within the text.
ParsedTime ParseJdbc(std::string_view text, TimeLocale& locale, Host& host);

// The bytes that hold the first `count` UTF-16 units. Empty if there are fewer.
inline std::optional<size_t> SizeOfUnits(std::string_view text, size_t count) {
  if (text.size() < count) return std::nullopt;
  if (IsAscii(text.substr(0, count))) return count;
  if (Utf16Length(text) < count) return std::nullopt;
  const std::optional<size_t> size = Utf16Offset(text, count);
  return size ? size : Utf16Offset(text, count + 1);
}

}  // namespace millrace
