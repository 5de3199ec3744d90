// Fires timers a batch at a time, so that any number of them takes bounded memory.
#pragma once

#include <cstdint>

#include "core/host.h"
#include "state/state_registry.h"

namespace millrace {

class Firing : public TimerBatch {
 public:
  Firing(const TimerBatch& due, TimerTable& timers, const StateRegistry& state)
      : TimerBatch(due), timers_(timers), state_(state), bytes_before_(state.touched_bytes()) {}

  // Whether these timers have read more from disk than should stay in memory. It stays so, or a
  // later timer would overtake one that was deferred.
  bool IsCrowded() const {
    is_crowded_ = is_crowded_ || state_.HasOutgrown(bytes_before_);
    return is_crowded_;
  }
  // The timer at this position is to fire again, in the next batch. Requires: IsCrowded.
  void Defer(size_t timer) const { timers_.Register(keys[timer], namespaces[timer], times[timer]); }

  // Calls `fire(position)` until the batch is crowded, and defers the other timers.
  template <typename Fire>
  void ForEach(Fire fire) const {
    size_t timer = 0;
    do {
      fire(timer++);
    } while (timer < keys.size() && !IsCrowded());
    for (; timer < keys.size(); ++timer) Defer(timer);
  }

 private:
  TimerTable& timers_;
  const StateRegistry& state_;
  const size_t bytes_before_;
  mutable bool is_crowded_ = false;
};

// Calls `fire(firing)` until no timer is due at `time`. Before each call it resets `arena`, and
// after it ends the state's batch. Requires: as TimerTable::PopBatch.
template <typename Fire>
void FireTimers(TimerTable& timers, int64_t time, uint32_t batch_size, StateRegistry& state,
                Arena& arena, Host& host, Fire fire) {
  for (uint32_t round = 0;; ++round) {
    arena.Reset();
    const TimerBatch due = timers.PopBatch(time, batch_size, arena);
    if (due.keys.empty()) return;
    if (round != 0) host.CheckCancelled();
    fire(Firing(due, timers, state));
    state.EndBatch();
  }
}

}  // namespace millrace
