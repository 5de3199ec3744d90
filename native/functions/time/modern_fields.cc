#include "functions/time/modern_fields.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace millrace {
namespace {

using enum TimeField;

constexpr int64_t kLastYear = 1'000'000;
constexpr int64_t kNanosPerSecond = kMillisPerSecond * kNanosPerMilli;

bool Within(int64_t value, int64_t least, int64_t most) { return value >= least && value <= most; }

// Each step returns false where the fields contradict each other or are out of range.
class Resolver {
 public:
  Resolver(ModernFields& fields, const WeekRule& weeks, const JvmTraits& jvm)
      : fields_(fields), weeks_(weeks), jvm_(jvm) {}

  ParsedTime Run() {
    if (IsAbsurd()) return {Outcome::kUnsure};
    if (!ResolveYear() || !ResolveDate()) return {Outcome::kMismatch};
    if (fields_.present % BitOf(kHalfDay) != 0) {
      if (IsAmbiguous()) return {Outcome::kUnsure};
      if (!ResolveWeeks()) return {unsure_ ? Outcome::kUnsure : Outcome::kMismatch};
      if (date_ && !AgreesWithDate(*date_)) return {Outcome::kMismatch};
    }
    if (!ResolveHour() || !ResolveCounts() || !ResolveTime()) return {Outcome::kMismatch};
    return Complete();
  }

 private:
  bool IsAbsurd() const {
    for (const TimeField field : {kYear, kYearOfEra, kWeekYear, kWeekOfYear, kWeekOfMonth}) {
      if (std::abs(fields_.Or(field, 0)) > kLastYear) return true;
    }
    return std::abs(fields_.Or(kModifiedJulianDay, 0)) > 365 * kLastYear;
  }

  // Then the result depends on the order in which Java happens to visit the fields.
  bool IsAmbiguous() const {
    return (fields_.has(kWeekday) && fields_.has(kLocalWeekday)) ||
           (!date_ && fields_.has(kYear) && fields_.has(kAlignedWeek));
  }

  bool ResolveYear() {
    if (!fields_.has(kYearOfEra)) return true;
    const int64_t year = fields_.Take(kYearOfEra);
    const bool ours = fields_.has(kEra) ? fields_.Take(kEra) == 1 : fields_.Or(kYear, 1) > 0;
    return year >= 1 && fields_.Put(kYear, ours ? year : 1 - year);
  }

  bool ResolveDate() {
    if (!fields_.has(kYear)) return true;
    if (fields_.has(kMonth) && fields_.has(kDay)) {
      if (!Within(fields_[kMonth], 1, 12) || !Within(fields_[kDay], 1, 31)) return false;
      CivilDate date = {TakeInt(kYear), TakeInt(kMonth), TakeInt(kDay)};
      if (date.day > 28) date.day = std::min(date.day, DaysInMonth(date.year, date.month));
      date_ = DaysOf(date);
    } else if (fields_.has(kDayOfYear) && !fields_.has(kAlignedWeek)) {
      const int year = TakeInt(kYear);
      const int64_t day = fields_.Take(kDayOfYear);
      if (!Within(day, 1, IsLeapYear(year) ? 366 : 365)) return false;
      date_ = DaysOf({year, 1, 1}) + day - 1;
    }
    return true;
  }

  bool ResolveWeeks() {
    if (fields_.has(kModifiedJulianDay) &&
        !PutDate(fields_.Take(kModifiedJulianDay) - kModifiedJulianDayOf1970)) {
      return false;
    }
    if (fields_.has(kLocalWeekday)) {
      const int64_t place = fields_.Take(kLocalWeekday) - 1;
      if (!Within(place, 0, 6)) return false;
      fields_.Put(kWeekday, (weeks_.first_weekday + place) % 7 + 1);
    }
    if (!fields_.has(kWeekday)) return true;
    const int64_t place = weeks_.PlaceInWeek(fields_[kWeekday] - 1);
    if (fields_.has(kYear)) {
      if (!fields_.has(kMonth) || !fields_.has(kWeekOfMonth)) return true;
      const int64_t week = fields_.Take(kWeekOfMonth);
      if (!Within(fields_[kMonth], 1, 12) || !Within(week, 0, 6)) return false;
      const int64_t start = weeks_.FirstWeekStart(DaysOf({TakeInt(kYear), TakeInt(kMonth), 1}));
      return PutDate(start + 7 * (week - 1) + place);
    }
    if (!fields_.has(kWeekYear) || !fields_.has(kWeekOfYear)) return true;
    const int year = TakeInt(kWeekYear);
    const int64_t week = fields_.Take(kWeekOfYear);
    const int64_t start = weeks_.FirstWeekStart(DaysOf({year, 1, 1})) + 7 * (week - 1);
    // A 53rd week that the year lacks is its last to older JVMs, and an error to newer ones.
    unsure_ = week == 53 && start >= weeks_.FirstWeekStart(DaysOf({year + 1, 1, 1}));
    return !unsure_ && Within(week, 1, 53) && PutDate(start + place);
  }

  bool AgreesWithDate(int64_t days) const {
    const CivilDate date = DateOf(days);
    const int64_t deciding = weeks_.DecidingDay(days);
    const int week_year = DateOf(deciding).year;
    return Agrees(kEra, date.year > 0 ? 1 : 0) && Agrees(kYear, date.year) &&
           Agrees(kQuarter, (date.month + 2) / 3) && Agrees(kMonth, date.month) &&
           Agrees(kDay, date.day) && Agrees(kWeekday, WeekdayOf(days) + 1) &&
           Agrees(kDayOfYear, days - DaysOf({date.year, 1, 1}) + 1) &&
           Agrees(kWeekYear, week_year) &&
           Agrees(kWeekOfYear, (deciding - DaysOf({week_year, 1, 1})) / 7 + 1) &&
           Agrees(kWeekOfMonth, weeks_.WeekNumber(days - date.day + 1, days)) &&
           Agrees(kAlignedWeek, (date.day + 6) / 7) && Agrees(kAlignedDay, (date.day + 6) % 7 + 1);
  }

  bool ResolveHour() {
    if (fields_.has(kClockHour)) {
      const int64_t hour = fields_.Take(kClockHour);
      if (!Within(hour, 0, 24) || !fields_.Put(kHour, hour % 24)) return false;
    }
    if (fields_.has(kHalfDayClockHour)) {
      const int64_t hour = fields_.Take(kHalfDayClockHour);
      if (!Within(hour, 0, 12) || !fields_.Put(kHalfDayHour, hour % 12)) return false;
    }
    if (!fields_.has(kHalfDay) || !fields_.has(kHalfDayHour)) return true;
    const int64_t hour = fields_.Take(kHalfDayHour);
    return Within(hour, 0, 11) && fields_.Put(kHour, fields_.Take(kHalfDay) * 12 + hour);
  }

  bool ResolveCounts() {
    if (fields_.has(kNanoOfDay)) {
      const int64_t nanos = fields_.Take(kNanoOfDay);
      if (!PutSecondOfDay(nanos / kNanosPerSecond) ||
          !fields_.Put(kNano, nanos % kNanosPerSecond)) {
        return false;
      }
    }
    if (fields_.has(kMilliOfDay)) {
      const int64_t millis = fields_.Take(kMilliOfDay);
      const int64_t nanos = millis % 1000 * kNanosPerMilli + fields_.Or(kNano, 0) % kNanosPerMilli;
      if (!PutSecondOfDay(millis / 1000) || !fields_.Put(kNano, nanos)) return false;
    }
    return fields_.Or(kNano, 0) < kNanosPerSecond;
  }

  bool ResolveTime() {
    const bool minute = fields_.has(kMinute);
    const bool second = fields_.has(kSecond);
    const bool nano = fields_.has(kNano);
    if (fields_.has(kHalfDay) && !fields_.has(kHour) && !minute && !second && !nano &&
        jvm_.feature_version >= 16) {
      fields_.Put(kHour, fields_.Take(kHalfDay) * 12 + 6);
    }
    if (!fields_.has(kHour)) return HasValidClock() && Within(fields_.Or(kHalfDayHour, 0), 0, 11);
    // With such a gap the fields stay as they are, unchecked.
    if ((second && !minute) || (nano && !second)) return true;
    has_time_ = true;
    if (fields_[kHour] == 24 && Agrees(kMinute, 0) && Agrees(kSecond, 0) && Agrees(kNano, 0)) {
      fields_.Take(kHour);
      if (date_) ++*date_;
    }
    const int64_t hour = fields_.Or(kHour, 0);
    return HasValidClock() && Agrees(kHalfDay, hour / 12) && Agrees(kHalfDayHour, hour % 12);
  }

  ParsedTime Complete() const {
    if (!has_time_ && !HasValidClock()) return {Outcome::kImpossible};
    int64_t days = date_.value_or(0);
    if (!date_) {
      const auto year = static_cast<int>(fields_.Or(kYear, 1970));
      const int64_t month = fields_.Or(kMonth, 1);
      const int64_t day = fields_.Or(kDay, 1);
      if (!Within(month, 1, 12) || !Within(day, 1, DaysInMonth(year, static_cast<int>(month)))) {
        return {Outcome::kImpossible};
      }
      days = DaysOf({year, static_cast<int>(month), static_cast<int>(day)});
    }
    const int64_t millis = days * kMillisPerDay + fields_.Or(kHour, 0) * kMillisPerHour +
                           fields_.Or(kMinute, 0) * kMillisPerMinute +
                           fields_.Or(kSecond, 0) * kMillisPerSecond +
                           fields_.Or(kNano, 0) / kNanosPerMilli;
    return {Outcome::kParsed, {millis, 0}};
  }

  bool HasValidClock() const {
    return Within(fields_.Or(kHour, 0), 0, 23) && Within(fields_.Or(kMinute, 0), 0, 59) &&
           Within(fields_.Or(kSecond, 0), 0, 59);
  }

  bool PutSecondOfDay(int64_t second) {
    return second < 86'400 && fields_.Put(kHour, second / 3600) &&
           fields_.Put(kMinute, second / 60 % 60) && fields_.Put(kSecond, second % 60);
  }

  bool PutDate(int64_t days) {
    if (!date_) date_ = days;
    return date_ == days;
  }

  bool Agrees(TimeField field, int64_t value) const { return fields_.Or(field, value) == value; }
  int TakeInt(TimeField field) { return static_cast<int>(fields_.Take(field)); }

  ModernFields& fields_;
  const WeekRule& weeks_;
  const JvmTraits& jvm_;
  std::optional<int64_t> date_;
  bool has_time_ = false;
  bool unsure_ = false;
};

}  // namespace

ParsedTime ModernFields::Resolve(const WeekRule& weeks, const JvmTraits& jvm) {
  return Resolver(*this, weeks, jvm).Run();
}

}  // namespace millrace
