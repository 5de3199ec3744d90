// A compiled pattern of dates and times, of either dialect, for printing and for parsing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/host.h"
#include "functions/time/time_locale.h"

namespace millrace {

enum class TimeField : uint8_t {
  kEra,  // 1 from the year 1 on, else 0.
  kYear,
  kYearOfEra,
  kQuarter,
  kMonth,
  kDay,
  kWeekday,  // From 1 for Monday.
  kLocalWeekday,
  kModifiedJulianDay,
  // SimpleDateFormat has rules of its own for these around 1582.
  kDayOfYear,
  kWeekYear,
  kWeekOfYear,
  kWeekOfMonth,
  kAlignedWeek,  // 1 for a month's first seven days.
  kAlignedDay,   // The place within those.
  kHalfDay,
  kHour,
  kClockHour,  // 24 for 0.
  kHalfDayHour,
  kHalfDayClockHour,  // 12 for 0.
  kMinute,
  kMinuteOfDay,
  kSecond,
  kMilli,
  kMilliOfDay,
  kNano,
  kNanoOfDay,
  kOffset,
  kDaylight,
};
inline constexpr size_t kTimeFieldCount = static_cast<size_t>(TimeField::kDaylight) + 1;

inline constexpr int64_t kModifiedJulianDayOf1970 = 40'587;

constexpr uint32_t BitOf(TimeField field) { return 1U << static_cast<int>(field); }

struct PatternPart {
  enum class Kind : uint8_t {
    kLiteral,
    kNumber,
    kShortYear,  // Its last two digits.
    kFraction,
    kName,
    kOffset,    // In digits.
    kZone,      // In words, or by its id.
    kOptional,  // The parts up to `end` may be missing.
  };
  enum class Sign : uint8_t { kNever, kMinus, kPlusIfLonger };

  Kind kind = Kind::kLiteral;
  TimeField field = TimeField::kEra;
  Sign sign = Sign::kNever;
  int least_digits = 0;
  int most_digits = 0;
  // DateTimeFormatter: the digits that a number leaves to those right after it.
  int spared_digits = 0;
  // SimpleDateFormat: a number follows, so this one ends within `least_digits` characters.
  bool abuts = false;
  size_t padded_width = 0;
  size_t end = 0;
  std::string text = {};  // The literal, or the field's letters.
  std::shared_ptr<const FieldNames> names = nullptr;
};

struct TimePattern {
  enum class Status : uint8_t {
    kValid,
    kInvalid,  // Java throws IllegalArgumentException.
    kExotic,   // Absurdly long or deep, or in a locale with another calendar or other digits.
  };

  // Takes any bytes.
  static TimePattern Compile(Dialect dialect, std::string_view text, TimeLocale& locale,
                             Host& host);

  bool has(TimeField field) const { return (fields & BitOf(field)) != 0; }

  Dialect dialect = Dialect::kModern;
  Status status = Status::kValid;
  std::vector<PatternPart> parts = {};
  uint32_t fields = 0;
  WeekRule weeks = {};
};

}  // namespace millrace
