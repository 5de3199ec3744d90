// How a key's sorted map holds its sessions: the latest first, as most rows join that one.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

// Its argument is the gap.
inline constexpr std::string_view kSessionsMapping = "sessions";

// The 8 bytes of a map key.
inline uint64_t SessionKey(int64_t start) {
  return __builtin_bswap64(static_cast<uint64_t>(start ^ std::numeric_limits<int64_t>::max()));
}

inline int64_t SessionStart(std::string_view map_key) {
  return static_cast<int64_t>(__builtin_bswap64(Load<uint64_t>(map_key.data()))) ^
         std::numeric_limits<int64_t>::max();
}

struct SessionValue {
  int64_t end;
  int64_t home;  // The end of that window.
};

}  // namespace millrace
