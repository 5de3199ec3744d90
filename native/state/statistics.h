// What a store has done so far. Any thread may read it.
#pragma once

#include <atomic>
#include <cstdint>

namespace millrace {

struct StateStatistics {
  // Only the task's thread writes, so this needs no lock.
  void CountLookups(uint64_t count) {
    lookups.store(lookups.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
  }

  // Keys and map keys that the operator asked for.
  std::atomic<uint64_t> lookups = 0;
  // Reads of the tier: a key, a map key, or a run of members or timers.
  std::atomic<uint64_t> misses = 0;
  // Keys and values handed to the tier.
  std::atomic<uint64_t> spilled_bytes = 0;
};

}  // namespace millrace
