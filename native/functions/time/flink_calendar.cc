#include "functions/time/flink_calendar.h"

#include <algorithm>

#include "functions/wrapping.h"

namespace millrace {

// Every division rounds toward zero, which is what goes wrong.
CivilDate FlinkDateBeforeFirstDay(int32_t elapsed) {
  int year = kFlinkFirstYear;
  int rest = elapsed;
  const auto take = [&](int count, int days_each, int years_each) {
    rest -= count * days_each;
    year += count * years_each;
  };
  take(rest / 146'097, 146'097, 400);
  take((rest / 36'524 + 1) * 3 / 4, 36'524, 100);
  take(rest / 1461, 1461, 4);
  take((rest / 365 + 1) * 3 / 4, 365, 1);
  const int months = (rest * 5 + 308) / 153;
  return {year + months / 12, months % 12 + 1, rest - (months + 2) * 153 / 5 + 123};
}

int32_t AddMonthsToDate(int32_t days, int32_t months) {
  const CivilDate date = FlinkDateOf(days);
  const int64_t from_january = int64_t{WrappingAdd(date.month, months)} - 1;
  const auto year = static_cast<int>(date.year + FloorDiv(from_january, 12));
  const auto month = static_cast<int>(FloorMod(from_january, 12) + 1);
  return FlinkDaysOf(
      {year, month, date.day <= 28 ? date.day : std::min(date.day, DaysInMonth(year, month))});
}

int64_t AddMonthsToTimestamp(int64_t millis, int32_t months) {
  const int64_t of_day = FloorMod(millis, kMillisPerDay);
  const auto days = static_cast<int32_t>(WrappingSubtract(millis, of_day) / kMillisPerDay);
  return AddMonthsToDate(days, months) * kMillisPerDay + of_day;
}

}  // namespace millrace
