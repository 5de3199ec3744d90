#include "formats/json/times.h"

#include <cstring>

#include "formats/json/scanner.h"
#include "functions/ascii.h"
#include "functions/time/calendar.h"
#include "functions/time/digits.h"

namespace millrace::json {
namespace {

bool ReadTwoDigits(const char* text, int limit, int& value) {
  value = millrace::ReadTwoDigits(text);
  return value >= 0 && value < limit;
}

// yyyy-MM-dd
bool ReadDate(const char* text, int32_t& days) {
  int century = 0;
  int year = 0;
  int month = 0;
  int day = 0;
  if (!ReadTwoDigits(text, 100, century) || !ReadTwoDigits(text + 2, 100, year) || text[4] != '-' ||
      !ReadTwoDigits(text + 5, 13, month) || text[7] != '-' || !ReadTwoDigits(text + 8, 32, day)) {
    return false;
  }
  if (month == 0) return false;
  days = DaysOf({.year = century * 100 + year, .month = month, .day = day});
  return IsOrdinaryDay(days) && DateOf(days).day == day;
}

// HH:mm
bool ReadMinuteOfDay(const char* text, int32_t& millis) {
  int hour = 0;
  int minute = 0;
  if (!ReadTwoDigits(text, 24, hour) || text[2] != ':' || !ReadTwoDigits(text + 3, 60, minute)) {
    return false;
  }
  millis = (hour * 60 + minute) * 60'000;
  return true;
}

// :ss and a fraction, if any.
inline const char* ScanSeconds(const char* at, int& second, int& nanos) {
  if (*at != ':' || !ReadTwoDigits(at + 1, 60, second)) return nullptr;
  at += 3;
  nanos = 0;
  if (*at != '.') return at;
  ++at;
  static constexpr std::array<int, 9> kUnits = {100'000'000, 10'000'000, 1'000'000, 100'000, 10'000,
                                                1'000,       100,        10,        1};
  size_t count = 0;
  for (; count < kUnits.size() && IsAsciiDigit(at[count]); ++count) {
    nanos += (at[count] - '0') * kUnits[count];
  }
  return count == 0 ? nullptr : at + count;
}

const char* ScanQuote(const char* at) { return at != nullptr && *at == '"' ? at + 1 : nullptr; }

}  // namespace

const char* ScanDate(const char* at, int32_t& days) {
  return *at == '"' && ReadDate(at + 1, days) ? ScanQuote(at + 11) : nullptr;
}

const char* ScanTime(const char* at, bool keeps_fraction, int32_t& millis) {
  if (*at != '"' || !ReadMinuteOfDay(at + 1, millis)) return nullptr;
  int second = 0;
  int nanos = 0;
  at = ScanQuote(ScanSeconds(at + 6, second, nanos));
  if (at != nullptr) millis += second * 1000 + (keeps_fraction ? nanos / 1'000'000 : 0);
  return at;
}

TimestampScanner::TimestampScanner(bool iso, bool zoned)
    : separator_(iso ? 'T' : ' '), zoned_(zoned) {
  std::memcpy(minute_text_.data(), "1970-01-01 00:00", minute_text_.size());
  minute_text_[10] = separator_;
}

bool TimestampScanner::ReadMinute(const char* text) {
  int32_t days = 0;
  int32_t millis = 0;
  if (!ReadDate(text, days) || text[10] != separator_ || !ReadMinuteOfDay(text + 11, millis)) {
    return false;
  }
  std::memcpy(minute_text_.data(), text, minute_text_.size());
  minute_millis_ = days * kMillisPerDay + millis;
  return true;
}

const char* TimestampScanner::Scan(const char* at, int64_t& millis, int32_t& nanos) {
  if (*at++ != '"') return nullptr;
  if (std::memcmp(at, minute_text_.data(), minute_text_.size()) != 0 && !ReadMinute(at)) {
    return nullptr;
  }
  int second = 0;
  int fraction = 0;
  at += minute_text_.size();
  if (*at == ':' || separator_ != 'T') at = ScanSeconds(at, second, fraction);
  if (at == nullptr || (zoned_ && *at++ != 'Z')) return nullptr;
  millis = minute_millis_ + (second * 1000 + fraction / kNanosPerMilli);
  nanos = fraction % kNanosPerMilli;
  return ScanQuote(at);
}

}  // namespace millrace::json
