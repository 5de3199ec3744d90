// What the Parquet reader and the writer both know of the connectors' files.
#pragma once

#include <cstdint>

namespace millrace {

// Whose reader and writer we must agree with. As in Conventions.java.
enum class Conventions : uint8_t { kFlinkUtc, kFlinkLocal, kIceberg, kPaimon, kDelta };

// An INT96 timestamp counts Julian days.
inline constexpr int64_t kJulianDayOf1970 = 2'440'588;

}  // namespace millrace
