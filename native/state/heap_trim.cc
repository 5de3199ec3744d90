#include "state/heap_trim.h"

#include <malloc.h>

#include <chrono>
#include <mutex>

namespace millrace {

void TrimHeap() {
  using Clock = std::chrono::steady_clock;
  static std::mutex mutex;
  static Clock::time_point next_turn;

  const std::unique_lock lock(mutex, std::try_to_lock);
  const Clock::time_point start = Clock::now();
  if (!lock || start < next_turn) return;
  malloc_trim(0);
  next_turn = start + 100 * (Clock::now() - start);
}

}  // namespace millrace
