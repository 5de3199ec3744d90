#include "operators/timed/idle_timers.h"

#include <utility>

#include "functions/wrapping.h"

namespace millrace {

void IdleTimers::Declare(StateRegistry& state, std::string name, std::string_view service,
                         const Type& key) {
  deadlines_.Declare(state, std::move(name), key);
  timers_ = &state.AddTimers(service, TimeDomain::kProcessingTime, key, false);
}

void IdleTimers::Postpone(std::span<const Key> keys, Host& host) {
  if (!is_on()) return;
  const int64_t earliest = WrappingAdd(host.Now(), retention_);
  const int64_t latest = WrappingAdd(earliest, slack_);
  for (const Key& key : keys) {
    KeyEntry* entry = deadlines_.ProbeOne(key);
    const std::optional<int64_t> deadline = deadlines_.Get(entry);
    if (deadline && *deadline >= earliest) continue;
    if (deadline) timers_->Delete(key, 0, *deadline);
    timers_->Register(key, 0, latest);
    deadlines_.Set(entry, latest);
  }
}

void IdleTimers::Cancel(const Key& key) {
  KeyEntry* entry = deadlines_.ProbeOne(key);
  if (const std::optional<int64_t> deadline = deadlines_.Get(entry)) {
    timers_->Delete(key, 0, *deadline);
    deadlines_.Clear(entry);
  }
}

}  // namespace millrace
