#include "operators/window/sessions.h"

namespace millrace {

void Sessions::Declare(StateRegistry& state, const Type& key) {
  state_ = &state;
  const NamespaceForm homes = DeclareWindows(state, key);
  state.UseNamespaces({NamespaceForm::Kind::kSession});
  const TimeDomain domain =
      spec_.windows.is_event_time() ? TimeDomain::kEventTime : TimeDomain::kProcessingTime;
  timers_ = &state.AddTimers(spec_.timer_service, domain, key, true);
  state.UseNamespaces(homes);
}

void Sessions::CloseUpTo(int64_t time, Host& host, Arena& arena,
                         const std::function<void(const ClosedSessions&)>& take) {
  FireTimers(*timers_, time, spec_.batch_size, *state_, arena, host, [&](const Firing& due) {
    auto* keys = arena.Allocate<Key>(due.keys.size());
    auto* starts = arena.Allocate<int64_t>(due.keys.size());
    size_t count = 0;
    for (size_t i = 0; i < due.keys.size(); ++i) {
      // Flink gives a window before 1970 a second timer, which does nothing.
      if (due.times[i] != spec_.windows.FiringTime(due.namespaces[i])) continue;
      const std::string_view row = due.keys[i].bytes().substr(0, due.keys[i].size - 8);
      keys[count] = Key::Of(row);
      starts[count] = Load<int64_t>(row.data() + row.size());
      due.keys[count] = due.keys[i];
      due.namespaces[count++] = due.namespaces[i];
    }
    if (count == 0) return;
    take(Close(due.keys.first(count), {keys, count}, {starts, count}, due.namespaces.first(count),
               arena));
  });
}

Key Sessions::WithStart(const Key& key, int64_t start) {
  timer_key_.resize(key.size + sizeof(start));
  CopyBytes(timer_key_.data(), key.data, key.size);
  Store(timer_key_.data() + key.size, start);
  return Key::Of(timer_key_);
}

void Sessions::SetTimer(const Key& key, Window window) {
  timers_->Register(WithStart(key, window.start), window.end, spec_.windows.FiringTime(window.end));
}

void Sessions::DeleteTimer(const Key& key, Window window) {
  timers_->Delete(WithStart(key, window.start), window.end, spec_.windows.FiringTime(window.end));
}

}  // namespace millrace
