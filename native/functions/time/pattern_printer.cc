#include "functions/time/pattern_printer.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "functions/text.h"
#include "functions/text_buffer.h"
#include "functions/time/digits.h"

namespace millrace {
namespace {

using Kind = PatternPart::Kind;
using enum TimeField;

constexpr size_t kLongestNumber = 21;

int64_t ResolutionOf(const PatternPart& part) {
  if (part.field < kHalfDay) return kMillisPerDay;
  if (part.field < kMinute) return kMillisPerHour;
  if (part.field < kSecond) return kMillisPerMinute;
  return part.field == kSecond ? kMillisPerSecond : 0;
}

class Printing {
 public:
  Printing(const TimePattern& pattern, const Moment& moment)
      : pattern_(pattern),
        moment_(moment),
        classic_(pattern.dialect == Dialect::kClassic),
        days_(FloorDiv(moment.wall.millis, kMillisPerDay)),
        of_day_(static_cast<uint32_t>(FloorMod(moment.wall.millis, kMillisPerDay))),
        date_(DateOn(days_)) {}

  bool is_beyond_us() const {
    if (!classic_ || date_.year > kReformYear + 2) return false;
    constexpr uint32_t kCounted = BitOf(kHalfDay) - BitOf(kDayOfYear);
    return date_.year >= kReformYear - 1 ? (pattern_.fields & kCounted) != 0
                                         : date_.year <= 1 && pattern_.has(kWeekYear);
  }

  // Returns nullptr where Java throws.
  char* PrintParts(size_t first, size_t end, bool optional, char* const start) const {
    char* out = start;
    for (size_t i = first; i < end && out != nullptr; ++i) {
      const PatternPart& part = pattern_.parts[i];
      if (part.kind == Kind::kLiteral) {
        out = PutText(part.text, out);
      } else if (part.kind == Kind::kOptional) {
        out = PrintParts(i + 1, part.end, true, out);
        i = part.end - 1;
      } else if (part.field == kOffset && !classic_) {
        return optional ? start : nullptr;  // A LocalDateTime has no zone.
      } else {
        out = Pad(out, PrintField(part, out), part.padded_width);
      }
    }
    return out;
  }

 private:
  static char* Pad(char* start, char* end, size_t width) {
    if (width == 0) return end;
    const size_t length = Utf16Length({start, end});
    if (length > width) return nullptr;
    std::memmove(start + (width - length), start, end - start);
    std::memset(start, ' ', width - length);
    return end + (width - length);
  }

  char* PrintField(const PatternPart& part, char* out) const {
    const int64_t value = ValueOf(part.field);
    const auto size = static_cast<uint64_t>(std::abs(value));
    switch (part.kind) {
      case Kind::kNumber:
        if (value < 0) *out++ = '-';
        if (part.least_digits == 2 && size < 100) return WriteTwoDigits(size, out);
        if (part.sign == PatternPart::Sign::kPlusIfLonger && part.least_digits <= 9 &&
            value >= TenToThe(part.least_digits)) {
          *out++ = '+';
        }
        return WriteAtLeastDigits(size, part.least_digits, out);
      case Kind::kShortYear:
        return WriteTwoDigits(size % 100, out);
      case Kind::kFraction:
        WriteDigits(size, 9, out);
        return out + part.least_digits;
      case Kind::kOffset:
        return PrintOffset(part, out);
      default:
        return PutText(part.names->printed[size], out);
    }
  }

  char* PrintOffset(const PatternPart& part, char* out) const {
    const size_t style = part.text[0] == 'X' ? part.text.size() : 0;
    if (style > 0 && moment_.offset == 0) return PutText("Z", out);
    const int64_t minutes = moment_.offset / kMillisPerMinute;
    *out++ = minutes < 0 ? '-' : '+';
    out = WriteTwoDigits(std::abs(minutes) / 60, out);
    if (style == 3) *out++ = ':';
    return style == 1 ? out : WriteTwoDigits(std::abs(minutes) % 60, out);
  }

  int64_t ValueOf(TimeField field) const {
    const uint32_t hour = of_day_ / 3'600'000;
    switch (field) {
      case kEra:
        return date_.year > 0 ? 1 : 0;
      case kYear:
        return date_.year;
      case kYearOfEra:
        return date_.year > 0 ? date_.year : 1 - date_.year;
      case kQuarter:
        return (date_.month + 2) / 3;
      case kMonth:
        return date_.month;
      case kDay:
        return date_.day;
      case kWeekday:
        return WeekdayOf(days_) + 1;
      case kLocalWeekday:
        return pattern_.weeks.PlaceInWeek(WeekdayOf(days_)) + 1;
      case kModifiedJulianDay:
        return days_ + kModifiedJulianDayOf1970;
      case kDayOfYear:
        return DayOfYear(days_);
      case kWeekYear:
        return DateOn(pattern_.weeks.DecidingDay(days_)).year;
      case kWeekOfYear:
        return (DayOfYear(pattern_.weeks.DecidingDay(days_)) + 6) / 7;
      case kWeekOfMonth:
        return pattern_.weeks.WeekNumber(days_ - date_.day + 1, days_);
      case kAlignedWeek:
        return (date_.day + 6) / 7;
      case kAlignedDay:
        return (date_.day + 6) % 7 + 1;
      case kHalfDay:
        return hour / 12;
      case kHour:
        return hour;
      case kClockHour:
        return hour == 0 ? 24 : hour;
      case kHalfDayHour:
        return hour % 12;
      case kHalfDayClockHour:
        return (hour + 11) % 12 + 1;
      case kMinute:
        return of_day_ / 60'000 % 60;
      case kMinuteOfDay:
        return of_day_ / 60'000;
      case kSecond:
        return of_day_ / 1000 % 60;
      case kMilli:
        return of_day_ % 1000;
      case kMilliOfDay:
        return of_day_;
      case kNano:
        return of_day_ % 1000 * kNanosPerMilli + moment_.wall.nanos;
      case kNanoOfDay:
        return int64_t{of_day_} * kNanosPerMilli + moment_.wall.nanos;
      default:
        return moment_.daylight ? 1 : 0;
    }
  }

  CivilDate DateOn(int64_t days) const { return classic_ ? ClassicDateOf(days) : DateOf(days); }

  int64_t DayOfYear(int64_t days) const {
    const CivilDate first = {DateOn(days).year, 1, 1};
    return days - (classic_ && first.year <= kReformYear ? JulianDaysOf(first) : DaysOf(first)) + 1;
  }

  const TimePattern& pattern_;
  const Moment& moment_;
  bool classic_;
  int64_t days_;
  uint32_t of_day_;
  CivilDate date_;
};

// What a Slot can show.
enum Source : uint8_t {
  kCentury,
  kYearOfCentury,
  kMonthPair,
  kDayPair,
  kHourPair,
  kMinutePair,
  kSecondPair,
  kSourceCount
};

}  // namespace

PatternPrinter::PatternPrinter(TimePattern pattern) : pattern_(std::move(pattern)) {
  if (pattern_.status != TimePattern::Status::kValid) return;
  for (const PatternPart& part : pattern_.parts) {
    longest_ += part.text.size() + part.padded_width;
    if (part.kind == Kind::kLiteral || part.kind == Kind::kOptional) continue;
    longest_ += part.names ? part.names->longest : kLongestNumber;
    resolution_ = std::min(resolution_, ResolutionOf(part));
  }
  laid_out_ = LayOut();
}

char* PatternPrinter::Print(const Moment& moment, char* out) const {
  constexpr int64_t kFirstLaidOut = DaysOf({kReformYear + 1, 1, 1}) * kMillisPerDay;
  if (laid_out_ && moment.wall.millis >= kFirstLaidOut && IsOrdinaryTime(moment.wall.millis)) {
    return FillLayout(moment.wall, out);
  }
  if (pattern_.status != TimePattern::Status::kValid) return nullptr;
  const Printing printing(pattern_, moment);
  return printing.is_beyond_us() ? nullptr
                                 : printing.PrintParts(0, pattern_.parts.size(), false, out);
}

bool PatternPrinter::LayOut() {
  const auto add = [&](Source source) {
    slots_.push_back({static_cast<uint32_t>(layout_.size()), source});
    layout_ += "00";
  };
  constexpr std::array kPairs = {kMonth, kDay, kHour, kMinute, kSecond};
  for (const PatternPart& part : pattern_.parts) {
    const bool is_year = part.field == kYear || part.field == kYearOfEra;
    const int digits = part.kind == Kind::kNumber ? part.least_digits : 0;
    const auto* const pair = std::ranges::find(kPairs, part.field);
    if (part.padded_width > 0) return false;
    if (part.kind == Kind::kLiteral) {
      layout_ += part.text;
    } else if (is_year && (part.kind == Kind::kShortYear || digits == 4)) {
      if (digits == 4) add(kCentury);
      add(kYearOfCentury);
    } else if (digits == 2 && pair != kPairs.end()) {
      add(static_cast<Source>(kMonthPair + (pair - kPairs.begin())));
    } else if (fraction_digits_ == 0 &&
               (part.kind == Kind::kFraction || (part.field == kMilli && digits == 3))) {
      fraction_place_ = layout_.size();
      fraction_digits_ = part.least_digits;
      layout_.append(fraction_digits_, '0');
    } else {
      return false;
    }
  }
  return true;
}

char* PatternPrinter::FillLayout(Timestamp wall, char* out) const {
  const int64_t days = FloorDiv(wall.millis, kMillisPerDay);
  const auto of_day = static_cast<uint32_t>(wall.millis - days * kMillisPerDay);
  const CivilDate date = DateOf(days);
  const auto year = static_cast<uint32_t>(date.year);
  const std::array<uint32_t, kSourceCount> values = {year / 100,
                                                     year % 100,
                                                     static_cast<uint32_t>(date.month),
                                                     static_cast<uint32_t>(date.day),
                                                     of_day / 3'600'000,
                                                     of_day / 60'000 % 60,
                                                     of_day / 1000 % 60};
  char* const end = PutText(layout_, out);
  for (const Slot slot : slots_) WriteTwoDigits(values[slot.source], out + slot.place);
  if (fraction_digits_ == 3) {
    WriteDigits(of_day % 1000, 3, out + fraction_place_);
  } else if (fraction_digits_ > 0) {
    const uint32_t nanos = of_day % 1000 * kNanosPerMilli + wall.nanos;
    WriteDigits(nanos / TenToThe(9 - fraction_digits_), fraction_digits_, out + fraction_place_);
  }
  return end;
}

}  // namespace millrace
