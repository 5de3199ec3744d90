#include "functions/time/time_text.h"

#include <algorithm>

#include "functions/time/digits.h"
#include "functions/time/flink_calendar.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

// Flink takes the last digits of any int, so those of a negative one lie below '0'.
char* WriteLastDigits(int value, int count, char* out) {
  for (int i = count; i-- > 0; value /= 10) out[i] = static_cast<char>('0' + value % 10);
  return out + count;
}

char* WriteCivilDate(CivilDate date, char* out) {
  if (date.year >= 0 && date.year <= 9999) {
    WriteTwoDigits(date.year % 100, WriteTwoDigits(date.year / 100, out));
    WriteTwoDigits(date.month, out + 5);
    WriteTwoDigits(date.day, out + 8);
  } else {
    WriteLastDigits(date.year, 4, out);
    WriteLastDigits(date.month, 2, out + 5);
    WriteLastDigits(date.day, 2, out + 8);
  }
  out[4] = out[7] = '-';
  return out + 10;
}

char* WriteClock(uint32_t seconds, char* out) {
  WriteTwoDigits(seconds / 3600 % 100, out);
  WriteTwoDigits(seconds / 60 % 60, out + 3);
  out[2] = out[5] = ':';
  return WriteTwoDigits(seconds % 60, out + 6);
}

// Zeros come before the sign.
char* WritePadded(int64_t value, int count, char* out) {
  if (value >= 0) return WriteAtLeastDigits(value, count, out);
  for (int i = 1; i < count; ++i) {
    if (-value < TenToThe(i)) *out++ = '0';
  }
  *out++ = '-';
  return WriteAtLeastDigits(-value, 1, out);
}

}  // namespace

char* WriteDate(int32_t days, char* out) { return WriteCivilDate(FlinkDateOf(days), out); }

char* WriteTime(int32_t millis, int precision, char* out) {
  const auto time = static_cast<uint32_t>(millis < 0 ? FloorMod(millis, kMillisPerDay) : millis);
  out = WriteClock(time / 1000, out);
  if (precision == 0) return out;
  *out++ = '.';
  WriteDigits(time % 1000, 3, out);
  return out + std::min(precision, time % 100 == 0 ? 1 : time % 10 == 0 ? 2 : 3);
}

char* WriteTimestamp(Timestamp time, int precision, char* out) {
  const auto of_day = static_cast<uint32_t>(FloorMod(time.millis, kMillisPerDay));
  out = WriteCivilDate(DateOf(static_cast<int32_t>(FloorDiv(time.millis, kMillisPerDay))), out);
  *out++ = ' ';
  out = WriteClock(of_day / 1000, out);
  if (precision == 0) return out;
  *out++ = '.';
  WriteDigits(of_day % 1000, 3, out);
  if (precision > 3) WriteDigits(time.nanos, 6, out + 3);
  return out + precision;
}

char* WriteIntervalYearMonth(int32_t months, char* out) {
  *out++ = months < 0 ? '-' : '+';
  if (months < 0) months = WrappingSubtract(0, months);
  out = WritePadded(months / 12, 1, out);
  *out++ = '-';
  return WritePadded(months % 12, 2, out);
}

char* WriteIntervalDayTime(int64_t millis, char* out) {
  *out++ = millis < 0 ? '-' : '+';
  if (millis < 0) millis = WrappingSubtract<int64_t>(0, millis);
  out = WritePadded(static_cast<int32_t>(millis / kMillisPerDay), 1, out);
  *out++ = ' ';
  out = WritePadded(millis / kMillisPerHour % 24, 2, out);
  *out++ = ':';
  out = WritePadded(millis / kMillisPerMinute % 60, 2, out);
  *out++ = ':';
  out = WritePadded(millis / kMillisPerSecond % 60, 2, out);
  *out++ = '.';
  return WritePadded(millis % kMillisPerSecond, 3, out);
}

}  // namespace millrace
