// The TTL of a collection that Flink keeps as one value, and we as many members of a table.
// It expires as a whole, a TTL after any part of it was written. A table drops each member by its
// own age, so it gets a longer TTL, and all members are written again before that can pass.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace millrace {

// The TTL of a table whose values must outlast `ttl` by `extra`. 0 stays 0.
inline int64_t ExtendTtl(int64_t ttl, int64_t extra) {
  constexpr int64_t kForever = std::numeric_limits<int64_t>::max() / 4;
  return std::min(std::min(ttl, kForever) + std::min(extra, kForever), kForever);
}

inline bool HasExpired(int64_t written, int64_t ttl, int64_t now) {
  return ttl != 0 && now - written >= ttl;
}

struct Lease {
  // How much longer than the collection its members last. Half of that is a reserve, since the disk
  // drops them by a clock that runs on during a batch.
  static int64_t Margin(int64_t ttl) { return ttl / 2; }

  // Notes a write. If it returns true, the caller must write every member.
  [[nodiscard]] bool Extend(int64_t ttl, int64_t now) {
    written = now;
    renewed = std::min(renewed, now);
    if (now - renewed <= Margin(ttl) / 2) return false;
    renewed = now;
    return true;
  }

  int64_t written = 0;
  int64_t renewed = 0;  // No member is older.
};

}  // namespace millrace
