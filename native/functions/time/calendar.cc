#include "functions/time/calendar.h"

#include <chrono>

namespace millrace {

int32_t DaysOf(CivilDate date) {
  const std::chrono::sys_days days = std::chrono::year(date.year) / date.month / date.day;
  return static_cast<int32_t>(days.time_since_epoch().count());
}

CivilDate DateOf(int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

}  // namespace millrace
