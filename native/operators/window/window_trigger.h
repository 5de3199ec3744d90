// When a group window gives a result. Flink counterparts: EventTimeTriggers,
// ProcessingTimeTriggers and ElementTriggers, as WindowEmitStrategy combines them.
// State, each only where it is needed: (key, window) -> whether it has fired on time, the next time
// of a periodic firing, and a count window's number of rows. The timers are here too.
#pragma once

#include <cstdint>
#include <optional>

#include "operators/window/slicing.h"
#include "state/state_registry.h"

namespace millrace {

// A window is named by its end or, if it counts rows, by its number.
struct GroupWindowSpec {
  bool emits_updates() const { return early_delay || late_delay; }
  bool fires_when_full() const { return counts_rows && !emits_updates(); }

  // These are the end of time for a count window.
  int64_t FiringTime(int64_t window) const;
  int64_t CleanupTime(int64_t window) const;
  // The cleanup's timer. Flink sets none before 1970, and so never drops such a window.
  int64_t CleanupTimerTime(int64_t window) const;

  Slicing windows;  // The size need not be a multiple of the step.
  bool counts_rows = false;
  // The period of results before and after the one on time. With 0, each row gives one.
  std::optional<int64_t> early_delay = std::nullopt;
  std::optional<int64_t> late_delay = std::nullopt;
  int64_t allowed_lateness = 0;
};

class WindowTrigger {
 public:
  explicit WindowTrigger(const GroupWindowSpec& spec) : spec_(spec) {}

  // Requires: the namespaces are windows.
  void Declare(StateRegistry& state, const Type& key);
  // Or nullptr, if there are none.
  TimerTable* timers(TimeDomain domain) const {
    return domain == TimeDomain::kEventTime ? event_timers_ : clock_timers_;
  }
  TimeDomain window_domain() const {
    return spec_.windows.is_event_time() ? TimeDomain::kEventTime : TimeDomain::kProcessingTime;
  }

  // These two return whether the window fires. A row also sets the cleanup's timer.
  bool OnRow(const Key& key, int64_t window, int64_t watermark, int64_t now);
  bool OnTimer(TimeDomain domain, const Key& key, int64_t window, int64_t time);
  void Clear(const Key& key, int64_t window, int64_t time);

 private:
  struct Period {
    ValueTable* next_times = nullptr;  // Or nullptr: there is no such period.
    int64_t millis = 0;
  };

  bool CountRow(const Key& key, int64_t window);
  bool HasFiredOnTime(const Key& key, int64_t window);
  void Begin(const Period& period, const Key& key, int64_t window, int64_t now);
  bool Tick(const Period& period, const Key& key, int64_t window, int64_t time);
  void End(const Period& period, const Key& key, int64_t window);

  const GroupWindowSpec& spec_;
  TimerTable* event_timers_ = nullptr;
  TimerTable* clock_timers_ = nullptr;
  ValueTable* row_counts_ = nullptr;
  ValueTable* fired_on_time_ = nullptr;
  Period early_;
  Period late_;
};

}  // namespace millrace
