// Fires timers a batch at a time, so that any number of them takes bounded memory.
#pragma once

#include <cstdint>

#include "core/host.h"
#include "state/state_registry.h"

namespace millrace {

// Calls `fire(batch)` until no timer is due at `time`. Before each call it resets `arena`, and
// after it ends the state's batch. Requires: as TimerTable::PopBatch.
template <typename Fire>
void FireTimers(TimerTable& timers, int64_t time, uint32_t batch_size, StateRegistry& state,
                Arena& arena, Host& host, Fire fire) {
  while (true) {
    arena.Reset();
    const TimerBatch due = timers.PopBatch(time, batch_size, arena);
    if (due.keys.empty()) return;
    fire(due);
    state.EndBatch();
    if (due.keys.size() == batch_size) host.CheckCancelled();
  }
}

}  // namespace millrace
