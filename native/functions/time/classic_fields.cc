#include "functions/time/classic_fields.h"

#include <algorithm>
#include <cstdlib>

#include "functions/wrapping.h"

namespace millrace {

using enum TimeField;

void ClassicFields::AddCentury() {
  for (const TimeField field : {kYearOfEra, kWeekYear}) {
    int32_t& year = values_[static_cast<size_t>(field)];
    year = WrappingAdd(year, 100);
  }
}

std::optional<int64_t> ClassicFields::WallTime(const WeekRule& weeks) const {
  // Beyond these, Java's ints wrap, or its result depends on the text that it parsed before.
  constexpr int64_t kLastYear = 100'000'000;
  constexpr int64_t kMostSteps = 10'000;
  const int64_t year_of_era = Or(kYearOfEra, 1970);
  const int64_t month = Or(kMonth, 1);
  if (std::abs(year_of_era) > kLastYear || std::abs(month) > kMostSteps) return std::nullopt;
  const TimeField namer = DayNamer();
  if (namer != kDay && (std::abs(Or(namer, 0)) > kMostSteps || Or(kAlignedWeek, 0) < 0)) {
    return std::nullopt;
  }

  const auto year = static_cast<int>(Or(kEra, 1) == 1 ? year_of_era : 1 - year_of_era);
  const bool in_year = namer == kDayOfYear || namer == kWeekOfYear;
  const int64_t months = in_year ? 0 : month - 1;
  const CivilDate start = {static_cast<int>(year + FloorDiv(months, 12)),
                           static_cast<int>(FloorMod(months, 12) + 1), 1};
  const int64_t time = MillisFromMidnight();
  int64_t wall = DayFrom(DaysOf(start), namer, weeks) * kMillisPerDay + time;
  if (year < kReformYear + (in_year ? 1 : 0) || wall < kFirstGregorianDay * kMillisPerDay) {
    wall = DayFrom(JulianDaysOf(start), namer, weeks) * kMillisPerDay + time;
  }
  if (OrderOf(kWeekYear) <= OrderOf(kYearOfEra)) return wall;

  // The month and the day then count for nothing but the era.
  const int64_t week_year = Or(kWeekYear, 0);
  if (wall < JulianDaysOf({2, 1, 1}) * kMillisPerDay || week_year > kLastYear ||
      week_year <= kReformYear + 1 || Or(kWeekOfYear, 1) < 0 || Or(kWeekOfYear, 1) > kMostSteps) {
    return std::nullopt;
  }
  const int64_t new_year = DaysOf({static_cast<int>(week_year), 1, 1});
  wall = DayFrom(new_year, kWeekOfYear, weeks) * kMillisPerDay + time;
  return wall < kFirstGregorianDay * kMillisPerDay ? std::nullopt : std::optional(wall);
}

int ClassicFields::OrderOfBoth(TimeField first, TimeField second) const {
  return OrderOf(first) > 0 && OrderOf(second) > 0 ? std::max(OrderOf(first), OrderOf(second)) : 0;
}

int64_t ClassicFields::MillisFromMidnight() const {
  const int64_t hours = OrderOf(kHour) > OrderOfBoth(kHalfDayHour, kHalfDay)
                            ? Or(kHour, 0)
                            : Or(kHalfDay, 0) * 12 + Or(kHalfDayHour, 0);
  return hours * kMillisPerHour + Or(kMinute, 0) * kMillisPerMinute +
         Or(kSecond, 0) * kMillisPerSecond + Or(kMilli, 0);
}

// A week and a weekday name a day together. Either does so alone if nothing else does.
TimeField ClassicFields::DayNamer() const {
  int of_month = OrderOfBoth(kWeekOfMonth, kWeekday);
  int aligned = OrderOfBoth(kAlignedWeek, kWeekday);
  const int of_year = OrderOf(kWeekOfYear);
  int latest = std::max(
      {OrderOf(kDay), OrderOf(kDayOfYear), of_month, aligned, OrderOfBoth(kWeekOfYear, kWeekday)});
  if (latest == 0) {
    of_month = OrderOf(kWeekOfMonth);
    aligned = std::max(OrderOf(kAlignedWeek), OrderOf(kWeekday));
    latest = std::max({of_month, aligned, of_year});
  }
  if (latest == OrderOf(kDay)) return kDay;
  if ((latest == of_month && OrderOf(kWeekOfMonth) >= of_year) ||
      (latest == aligned && OrderOf(kAlignedWeek) >= of_year)) {
    if (of_month != aligned) return latest == of_month ? kWeekOfMonth : kAlignedWeek;
    return OrderOf(kWeekOfMonth) >= OrderOf(kAlignedWeek) ? kWeekOfMonth : kAlignedWeek;
  }
  return latest == OrderOf(kDayOfYear) ? kDayOfYear : kWeekOfYear;
}

int64_t ClassicFields::DayFrom(int64_t start, TimeField namer, const WeekRule& weeks) const {
  const int64_t steps = Or(namer, 1) - 1;
  if (namer == kDay || namer == kDayOfYear) return start + steps;
  const int64_t weekday = Or(kWeekday, weeks.first_weekday + 1) - 1;
  if (namer == kAlignedWeek) return start + FloorMod(weekday - WeekdayOf(start), 7) + 7 * steps;
  return weeks.FirstWeekStart(start) + weeks.PlaceInWeek(weekday) + 7 * steps;
}

}  // namespace millrace
