// The fields that SimpleDateFormat has read from a text, and the wall time that a lenient
// GregorianCalendar makes of them. A field may overflow into the next, and of two ways to name a
// day or an hour the later one counts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "functions/time/classic_calendar.h"
#include "functions/time/time_pattern.h"

namespace millrace {

class ClassicFields {
 public:
  void Put(TimeField field, int32_t value) {
    values_[static_cast<size_t>(field)] = value;
    order_[static_cast<size_t>(field)] = ++count_;
  }
  void AddCentury();

  // Empty where only the JVM can tell.
  std::optional<int64_t> WallTime(const WeekRule& weeks) const;

 private:
  // From 1, or 0 if the field is absent.
  int OrderOf(TimeField field) const { return order_[static_cast<size_t>(field)]; }
  int OrderOfBoth(TimeField first, TimeField second) const;
  int64_t Or(TimeField field, int64_t absent) const {
    return OrderOf(field) > 0 ? values_[static_cast<size_t>(field)] : absent;
  }

  int64_t MillisFromMidnight() const;
  TimeField DayNamer() const;
  // `start` is the first day of the month, or of the year, that `namer` counts in.
  int64_t DayFrom(int64_t start, TimeField namer, const WeekRule& weeks) const;

  std::array<int32_t, kTimeFieldCount> values_ = {};
  std::array<uint16_t, kTimeFieldCount> order_ = {};
  uint16_t count_ = 0;
};

}  // namespace millrace
