// The unit that EXTRACT, FLOOR, CEIL and TIMESTAMPDIFF take as a symbol.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "functions/kernel.h"

namespace millrace {

enum class TimeUnit : uint8_t {
  kMillennium,
  kCentury,
  kDecade,
  kYear,
  kQuarter,
  kMonth,
  kWeek,
  kDay,
  kHour,
  kMinute,
  kSecond,
  kMillisecond,
  kMicrosecond,
  kNanosecond,
  kIsoYear,
  kDayOfWeek,
  kIsoDayOfWeek,
  kDayOfYear,
  kEpoch,
};

// Of a range such as DAY_TO_HOUR, none.
std::optional<TimeUnit> UnitOf(const CallSite& site, size_t operand);

// In months up to kMonth, and else in milliseconds. Requires: unit <= kMillisecond.
constexpr int64_t LengthOf(TimeUnit unit) {
  constexpr int64_t kLengths[] = {12'000,      1200,       120,       12,     3,    1,
                                  604'800'000, 86'400'000, 3'600'000, 60'000, 1000, 1};
  return kLengths[static_cast<size_t>(unit)];
}

}  // namespace millrace
