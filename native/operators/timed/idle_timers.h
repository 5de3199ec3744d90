// A processing-time timer per key that fires when the key has been idle: after the retention at the
// earliest, and one and a half times that at the latest. It stands in for a TTL in the operators
// that have none. Flink counterparts: CleanupState, BaseTwoInputStreamOperatorWithStateRetention.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/host.h"
#include "operators/timed/firing.h"
#include "operators/timed/long_state.h"

namespace millrace {

class IdleTimers {
 public:
  // With a `retention` of at most 1 ms no timer is set, and restored ones have no effect.
  explicit IdleTimers(int64_t retention) : IdleTimers(retention, retention / 2) {}
  // A timer may fire `slack` after the retention.
  IdleTimers(int64_t retention, int64_t slack) : retention_(retention), slack_(slack) {}

  bool is_on() const { return retention_ > 1; }
  void Declare(StateRegistry& state, std::string name, std::string_view service, const Type& key);

  // The keys are in use.
  void Postpone(std::span<const Key> keys, Host& host);
  // Forgets the key, and deletes its timer if that is still set.
  void Cancel(const Key& key);

  TimerTable& timers() const { return *timers_; }
  // Cancels the keys of these timers, and calls `expire(position)` for each that is idle.
  template <typename Expire>
  void ForEachIdle(const Firing& due, Expire expire) {
    due.ForEach([&](size_t timer) {
      Cancel(due.keys[timer]);
      if (is_on()) expire(timer);
    });
  }

 private:
  const int64_t retention_;
  const int64_t slack_;
  LongState deadlines_;
  TimerTable* timers_ = nullptr;
};

}  // namespace millrace
