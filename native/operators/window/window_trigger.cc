#include "operators/window/window_trigger.h"

#include <algorithm>
#include <string>
#include <utility>

#include "functions/wrapping.h"
#include "operators/operator.h"

namespace millrace {
namespace {

int64_t CleanupWallTime(const GroupWindowSpec& spec, int64_t window) {
  if (spec.counts_rows) return kEndOfTime;
  const int64_t last = WrappingSubtract(window, int64_t{1});
  const int64_t time = WrappingAdd(last, spec.allowed_lateness);
  return time < last ? kEndOfTime : time;
}

ValueTable* AddScalars(StateRegistry& state, std::string name, FlinkStateKind kind, const Type& key,
                       TypeId type) {
  const Type value = Type::Of(type);
  return &state.AddValueTable({.name = std::move(name),
                               .kind = kind,
                               .key = key,
                               .has_namespace = true,
                               .value = value,
                               .shape = {static_cast<uint32_t>(ValueWidth(value.layout()))},
                               .encoding = "value",
                               .mirror = {.value = Serializer::Scalar(value)}});
}

}  // namespace

int64_t GroupWindowSpec::FiringTime(int64_t window) const {
  return counts_rows ? kEndOfTime : windows.FiringTime(window);
}

int64_t GroupWindowSpec::CleanupTime(int64_t window) const {
  return windows.TimerTime(CleanupWallTime(*this, window));
}

int64_t GroupWindowSpec::CleanupTimerTime(int64_t window) const {
  return windows.TimerTime(std::max<int64_t>(0, CleanupWallTime(*this, window)));
}

void WindowTrigger::Declare(StateRegistry& state, const Type& key) {
  const auto add_longs = [&](const std::string& prefix, int64_t number) {
    return AddScalars(state, prefix + std::to_string(number), FlinkStateKind::kReducing, key,
                      TypeId::kBigInt);
  };
  const auto add_period = [&](int64_t millis) {
    return millis == 0 ? Period() : Period{add_longs("processingTime-every-", millis), millis};
  };
  if (spec_.fires_when_full()) row_counts_ = add_longs("trigger-count-", spec_.windows.size);
  early_ = add_period(spec_.early_delay.value_or(0));
  late_ = spec_.late_delay == spec_.early_delay ? early_ : add_period(spec_.late_delay.value_or(0));
  if (late_.millis != 0) {
    fired_on_time_ =
        AddScalars(state, "eventTime-afterEOW", FlinkStateKind::kValue, key, TypeId::kBoolean);
  }
  const bool is_event_time = spec_.windows.is_event_time();
  if (is_event_time) {
    event_timers_ = &state.AddTimers("window-timers", TimeDomain::kEventTime, key, true);
  }
  if (!is_event_time || early_.millis != 0 || late_.millis != 0) {
    clock_timers_ = &state.AddTimers("window-timers", TimeDomain::kProcessingTime, key, true);
  }
}

bool WindowTrigger::OnRow(const Key& key, int64_t window, int64_t watermark, int64_t now) {
  if (row_counts_ != nullptr) return CountRow(key, window);
  TimerTable& own = *timers(window_domain());
  const int64_t time = spec_.FiringTime(window);
  const int64_t cleanup = spec_.CleanupTimerTime(window);
  if (cleanup != time && cleanup != kEndOfTime) own.Register(key, window, cleanup);
  if (HasFiredOnTime(key, window)) {
    Begin(late_, key, window, now);
    return false;
  }
  if (spec_.windows.is_event_time() && time <= watermark) return true;
  if (!spec_.counts_rows) own.Register(key, window, time);
  Begin(early_, key, window, now);
  return spec_.early_delay == 0;
}

bool WindowTrigger::OnTimer(TimeDomain domain, const Key& key, int64_t window, int64_t time) {
  const bool is_clock = domain == TimeDomain::kProcessingTime;
  if (HasFiredOnTime(key, window)) return is_clock && Tick(late_, key, window, time);
  if (domain != window_domain() || time != spec_.FiringTime(window)) {
    return is_clock && Tick(early_, key, window, time);
  }
  if (fired_on_time_ != nullptr) *fired_on_time_->Write(fired_on_time_->ProbeOne(key, window)) = 1;
  return true;
}

void WindowTrigger::Clear(const Key& key, int64_t window, int64_t time) {
  End(early_, key, window);
  End(late_, key, window);
  if (const int64_t firing = spec_.FiringTime(window); firing > time) {
    timers(window_domain())->Delete(key, window, firing);
  }
  if (HasFiredOnTime(key, window)) fired_on_time_->Remove(fired_on_time_->ProbeOne(key, window));
}

bool WindowTrigger::CountRow(const Key& key, int64_t window) {
  KeyEntry* entry = row_counts_->ProbeOne(key, window);
  const int64_t count = Load<int64_t>(row_counts_->Read(entry)) + 1;
  Store(row_counts_->Write(entry), count);
  if (count < spec_.windows.size) return false;
  row_counts_->Remove(entry);
  return true;
}

bool WindowTrigger::HasFiredOnTime(const Key& key, int64_t window) {
  return fired_on_time_ != nullptr &&
         *fired_on_time_->Read(fired_on_time_->ProbeOne(key, window)) != 0;
}

void WindowTrigger::Begin(const Period& period, const Key& key, int64_t window, int64_t now) {
  if (period.next_times == nullptr) return;
  KeyEntry* entry = period.next_times->ProbeOne(key, window);
  if (period.next_times->Has(entry)) return;
  const int64_t next = WrappingAdd(now, period.millis);
  Store(period.next_times->Write(entry), next);
  clock_timers_->Register(key, window, next);
}

bool WindowTrigger::Tick(const Period& period, const Key& key, int64_t window, int64_t time) {
  if (period.next_times == nullptr) return false;
  KeyEntry* entry = period.next_times->ProbeOne(key, window);
  if (!period.next_times->Has(entry) || Load<int64_t>(period.next_times->Read(entry)) != time) {
    return false;
  }
  period.next_times->Remove(entry);
  Begin(period, key, window, time);
  return true;
}

void WindowTrigger::End(const Period& period, const Key& key, int64_t window) {
  if (period.next_times == nullptr) return;
  KeyEntry* entry = period.next_times->ProbeOne(key, window);
  if (!period.next_times->Has(entry)) return;
  clock_timers_->Delete(key, window, Load<int64_t>(period.next_times->Read(entry)));
  period.next_times->Remove(entry);
}

}  // namespace millrace
