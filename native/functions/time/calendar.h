// The proleptic Gregorian calendar.
#pragma once

#include <cstdint>

namespace millrace {

inline constexpr int64_t kMillisPerSecond = 1000;
inline constexpr int64_t kMillisPerMinute = 60 * kMillisPerSecond;
inline constexpr int64_t kMillisPerHour = 60 * kMillisPerMinute;
inline constexpr int64_t kMillisPerDay = 24 * kMillisPerHour;
inline constexpr int32_t kNanosPerMilli = 1'000'000;
// Dates and weekdays repeat after 400 years.
inline constexpr int64_t kDaysPerCycle = 146'097;

// Both require: divisor > 0.
constexpr int64_t FloorMod(int64_t value, int64_t divisor) {
  const int64_t remainder = value % divisor;
  return remainder < 0 ? remainder + divisor : remainder;
}
constexpr int64_t FloorDiv(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

struct CivilDate {
  int year;
  int month;  // From 1.
  int day;    // From 1.
};

constexpr bool IsLeapYear(int64_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}
constexpr int DaysInMonth(int64_t year, int month) {
  if (month == 2) return IsLeapYear(year) ? 29 : 28;
  return 30 + ((month + month / 8) & 1);
}

namespace calendar {

// Years begin in March here, which puts the leap day last, and long ago, which avoids signs.
inline constexpr int64_t kCyclesBeforeYearZero = 3'000'000;
inline constexpr int64_t kYearsBeforeYearZero = kCyclesBeforeYearZero * 400;
inline constexpr int64_t kDaysBefore1970 = kCyclesBeforeYearZero * kDaysPerCycle + 719'468;

// `days` count from the first of March of `year`.
constexpr CivilDate FromMarch(int year, uint32_t days) {
  const uint32_t month = (5 * days + 2) / 153;
  const auto day = static_cast<int>(days - (153 * month + 2) / 5 + 1);
  const bool next_year = month >= 10;
  return {year + (next_year ? 1 : 0), static_cast<int>(month) + (next_year ? -9 : 3), day};
}
constexpr int DaysFromMarch(int month, int day) {
  return static_cast<int>((153U * (month > 2 ? month - 3 : month + 9) + 2) / 5) + day - 1;
}

}  // namespace calendar

// Days since 1970-01-01. Requires: a year within a billion of 0, and a month from 1 to 14.
constexpr int64_t DaysOf(CivilDate date) {
  const auto years =
      static_cast<uint32_t>(date.year + calendar::kYearsBeforeYearZero - (date.month <= 2 ? 1 : 0));
  return int64_t{years} * 365 + years / 4 - years / 100 + years / 400 +
         calendar::DaysFromMarch(date.month, date.day) - calendar::kDaysBefore1970;
}

// Requires: a year within a billion of 0.
constexpr CivilDate DateOf(int64_t days) {
  const auto quarter_days = static_cast<uint64_t>(days + calendar::kDaysBefore1970) * 4 + 3;
  const auto centuries = static_cast<int64_t>(quarter_days / kDaysPerCycle);
  const auto in_century = static_cast<uint32_t>(quarter_days % kDaysPerCycle) | 3;
  const int64_t year = centuries * 100 + in_century / 1461 - calendar::kYearsBeforeYearZero;
  return calendar::FromMarch(static_cast<int>(year), in_century % 1461 / 4);
}

// From 0 for Monday.
constexpr int WeekdayOf(int64_t days) { return static_cast<int>(FloorMod(days + 3, 7)); }

// From 0001-01-01 to 9999-12-31.
constexpr bool IsOrdinaryDay(int64_t days) { return days >= -719'162 && days <= 2'932'896; }
constexpr bool IsOrdinaryTime(int64_t millis) {
  return millis >= -719'162 * kMillisPerDay && millis < 2'932'897 * kMillisPerDay;
}

}  // namespace millrace
