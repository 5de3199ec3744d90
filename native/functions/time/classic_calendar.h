// The calendar of java.util.GregorianCalendar, which is the Julian one before 1582-10-15, and the
// numbering of weeks.
#pragma once

#include <cstdint>

#include "functions/time/calendar.h"

namespace millrace {

inline constexpr int kReformYear = 1582;
inline constexpr int64_t kFirstGregorianDay = DaysOf({kReformYear, 10, 15});

namespace calendar {

constexpr int64_t JulianDaysSinceLongAgo(CivilDate date) {
  const int64_t years = date.year + kYearsBeforeYearZero - (date.month <= 2 ? 1 : 0);
  return years * 365 + years / 4 + DaysFromMarch(date.month, date.day);
}
inline constexpr int64_t kJulianDaysBefore1970 =
    JulianDaysSinceLongAgo({kReformYear, 10, 5}) - kFirstGregorianDay;

}  // namespace calendar

// These require what DaysOf and DateOf do. The year before 1 is 0.
constexpr int64_t JulianDaysOf(CivilDate date) {
  return calendar::JulianDaysSinceLongAgo(date) - calendar::kJulianDaysBefore1970;
}
constexpr CivilDate ClassicDateOf(int64_t days) {
  if (days >= kFirstGregorianDay) return DateOf(days);
  const auto quarter_days = static_cast<uint64_t>(days + calendar::kJulianDaysBefore1970) * 4 + 3;
  const int64_t year = static_cast<int64_t>(quarter_days / 1461) - calendar::kYearsBeforeYearZero;
  return calendar::FromMarch(static_cast<int>(year), quarter_days % 1461 / 4);
}

// ISO's by default.
struct WeekRule {
  // Of the month or year that begins on the day `start`.
  constexpr int64_t FirstWeekStart(int64_t start) const {
    const int64_t gap = FloorMod(first_weekday - WeekdayOf(start), 7);
    return start + gap - (gap >= least_days ? 7 : 0);
  }
  // 0 before the first week.
  constexpr int64_t WeekNumber(int64_t start, int64_t day) const {
    return FloorDiv(day - FirstWeekStart(start), 7) + 1;
  }
  constexpr int64_t PlaceInWeek(int64_t weekday) const {
    return FloorMod(weekday - first_weekday, 7);
  }
  // A week belongs to the year of this one of its days.
  constexpr int64_t DecidingDay(int64_t day) const {
    return day - PlaceInWeek(WeekdayOf(day)) + 7 - least_days;
  }

  int first_weekday = 0;  // As WeekdayOf counts.
  int least_days = 4;     // That a first week has within its month or year.
};

}  // namespace millrace
