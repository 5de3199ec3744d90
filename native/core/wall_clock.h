// The clock behind System.currentTimeMillis.
#pragma once

#include <chrono>
#include <cstdint>

namespace millrace {

inline int64_t WallClockMillis() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace millrace
