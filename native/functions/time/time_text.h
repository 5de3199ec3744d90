// Dates, times and intervals as CAST prints and parses them. Flink counterpart: DateTimeUtils.
// A TIMESTAMP_LTZ goes through its wall time: see Zone in zones.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "functions/row_kernel.h"
#include "functions/vector.h"

namespace millrace {

inline constexpr size_t kLongestTimeText = 32;

// Each takes any value, writes at most kLongestTimeText bytes of ASCII, and returns their end.
char* WriteDate(int32_t days, char* out);                        // formatDate
char* WriteTime(int32_t millis, int precision, char* out);       // formatTimestampMillis
char* WriteTimestamp(Timestamp time, int precision, char* out);  // formatTimestamp
char* WriteIntervalYearMonth(int32_t months, char* out);
char* WriteIntervalDayTime(int64_t millis, char* out);

// These take any bytes. Their result is empty where parseDate and parseTime return null. They leave
// to the JVM a number that overflows an int, and a fraction that is not ASCII.
Partial<int32_t> ParseSqlDate(std::string_view text);
Partial<int32_t> ParseSqlTime(std::string_view text);
// Empty where parseTimestampData throws.
std::optional<Timestamp> ParseSqlTimestamp(std::string_view text, int precision);

}  // namespace millrace
