// The calendar as Flink's DateTimeUtils computes it: in ints, and from March of the year -4800.
// It is the proleptic Gregorian one, but gives nonsense before that day and where an int wraps.
#pragma once

#include <cstdint>

#include "functions/time/calendar.h"

namespace millrace {

inline constexpr int32_t kFlinkFirstYear = -4800;
inline constexpr auto kFlinkFirstDay = static_cast<int32_t>(DaysOf({kFlinkFirstYear, 3, 1}));

// Requires: `elapsed`, the days since the first, is negative.
CivilDate FlinkDateBeforeFirstDay(int32_t elapsed);

inline CivilDate FlinkDateOf(int32_t days) {
  const auto elapsed = static_cast<int32_t>(int64_t{days} - kFlinkFirstDay);
  return elapsed >= 0 ? DateOf(days) : FlinkDateBeforeFirstDay(elapsed);
}

// Takes any month and day.
inline int32_t FlinkDaysOf(CivilDate date) {
  const int borrowed = (14 - date.month) / 12;
  const int years = date.year - kFlinkFirstYear - borrowed;
  const int months = date.month + 12 * borrowed - 3;
  return static_cast<int32_t>(int64_t{years} * 365 + years / 4 - years / 100 + years / 400 +
                              (153 * months + 2) / 5 + date.day - 1 + kFlinkFirstDay);
}

// What is left of a timestamp in TimestampData.toLocalDateTime, which keeps its day in an int.
inline int64_t WithIntDay(int64_t millis) {
  if (IsOrdinaryTime(millis)) return millis;
  return static_cast<int32_t>(FloorDiv(millis, kMillisPerDay)) * kMillisPerDay +
         FloorMod(millis, kMillisPerDay);
}

// Both keep the day of the month, or take the month's last.
int32_t AddMonthsToDate(int32_t days, int32_t months);
int64_t AddMonthsToTimestamp(int64_t millis, int32_t months);

}  // namespace millrace
