// The proleptic Gregorian calendar, in the years for which Flink's own algorithms agree with it.
#pragma once

#include <cstdint>

namespace millrace {

inline constexpr int64_t kMillisPerSecond = 1000;
inline constexpr int64_t kMillisPerMinute = 60 * kMillisPerSecond;
inline constexpr int64_t kMillisPerHour = 60 * kMillisPerMinute;
inline constexpr int64_t kMillisPerDay = 24 * kMillisPerHour;
inline constexpr int32_t kNanosPerMilli = 1'000'000;

// Requires: divisor > 0.
constexpr int64_t FloorMod(int64_t value, int64_t divisor) {
  const int64_t remainder = value % divisor;
  return remainder < 0 ? remainder + divisor : remainder;
}

struct CivilDate {
  int year;
  int month;  // From 1.
  int day;    // From 1.
};

// Days since 1970-01-01.
int32_t DaysOf(CivilDate date);
// Requires: IsOrdinaryDay(days).
CivilDate DateOf(int64_t days);

// From 0001-01-01 to 9999-12-31.
constexpr bool IsOrdinaryDay(int64_t days) { return days >= -719'162 && days <= 2'932'896; }
constexpr bool IsOrdinaryTime(int64_t millis) {
  return millis >= -719'162 * kMillisPerDay && millis < 2'932'897 * kMillisPerDay;
}

}  // namespace millrace
