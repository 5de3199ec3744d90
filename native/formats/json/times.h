// Quoted dates and times in their usual spelling: a year from 0001 to 9999, a day that exists, and
// seconds with a fraction of one to nine digits or none. The conventions are those of scanner.h.
// Flink counterpart: TimeFormats.
#pragma once

#include <array>
#include <cstdint>

namespace millrace::json {

const char* ScanDate(const char* at, int32_t& days);

const char* ScanTime(const char* at, bool keeps_fraction, int32_t& millis);

// Remembers the last minute that it read, since a field's values tend to be close.
class TimestampScanner {
 public:
  // `iso` values have a 'T' before the time, and may lack the seconds. `zoned` ones end in 'Z'.
  TimestampScanner(bool iso, bool zoned);

  const char* Scan(const char* at, int64_t& millis, int32_t& nanos);

 private:
  bool ReadMinute(const char* text);

  char separator_;
  bool zoned_;
  std::array<char, 16> minute_text_{};
  int64_t minute_millis_ = 0;
};

}  // namespace millrace::json
