#include "operators/over/range_over.h"

#include <utility>

#include "functions/wrapping.h"
#include "operators/over/over_operator.h"
#include "operators/over/rowtime_admission.h"

namespace millrace {
namespace {

class RangeOver : public OverOperator {
 protected:
  RangeOver(OverSpec spec, OverAggregates aggregates)
      : OverOperator(std::move(spec), std::move(aggregates)), length_(spec_.length.value_or(0)) {}

  void DeclareShared(StateRegistry& state, TimeDomain domain) {
    DeclareRowsAndFrames(state);
    ends_.Declare(state, "cleanupTsState", key_type_);
    timers_ = &state.AddTimers(kTimerService, domain, key_type_, false);
  }

  // Keeps the key until a row of this time has left the frame. The timer for its earlier end stays.
  void Prolong(const Key& key, KeyEntry* end, int64_t time) {
    const std::optional<int64_t> before = ends_.Get(end);
    if (before && *before >= WrappingAdd(time, length_ + 1)) return;
    const auto grace = static_cast<int64_t>(static_cast<double>(length_) * 1.5);
    const int64_t after = WrappingAdd(time, grace + 1);
    timers_->Register(key, 0, after);
    ends_.Set(end, after);
  }

  // Drops the key and returns true if the timer has reached its end.
  bool Ends(const Key& key, KeyEntry* rows, KeyEntry* end, int64_t timer, Output& out) {
    const std::optional<int64_t> time = ends_.Get(end);
    if (!time || *time > timer) return false;
    rows_.Clear(rows);
    ends_.Clear(end);
    frames_.Forget(key, out);
    return true;
  }

  // Moves the frame to the timer's rows, if there are any. If too many leave, that takes several
  // turns.
  void Slide(const Firing& due, size_t timer, KeyEntry* rows, Output& out) {
    const Key& key = due.keys[timer];
    const int64_t time = due.times[timer] - (spec_.rowtime_field ? 0 : 1);
    if (rows_.NewestAt(rows, time) == nullptr) return;
    for (Member* oldest = rows_.First(rows);
         WrappingSubtract(time, TimedRows::TimeOf(oldest)) > length_; oldest = rows_.First(rows)) {
      Retire(key, rows, oldest, out);
      if (due.IsCrowded()) return due.Defer(timer);
    }
    EmitPeers(key, rows, time, spec_.rowtime_field ? std::optional(time) : std::nullopt, out);
  }

  LongState ends_;
  TimerTable* timers_ = nullptr;

 private:
  const int64_t length_;
};

class ByRowtime final : public RangeOver {
 public:
  ByRowtime(OverSpec spec, OverAggregates aggregates, int rowtime_field)
      : RangeOver(std::move(spec), std::move(aggregates)), admission_(spec_.input, rowtime_field) {}

  void AdvanceWatermark(int64_t time, Output& out) override {
    OnTimers(*timers_, time, out, [&](const Firing& due) {
      LongState& last_fired = admission_.last_fired();
      const auto maps = rows_.Probe(due.keys, arena_);
      const auto ends = ends_.Probe(due.keys, arena_);
      const auto fired = last_fired.Probe(due.keys, arena_);
      due.ForEach([&](size_t i) {
        if (Ends(due.keys[i], maps[i], ends[i], due.times[i], out)) {
          last_fired.Clear(fired[i]);
        } else {
          Slide(due, i, maps[i], out);
          last_fired.Set(fired[i], due.times[i]);
        }
      });
    });
    out.EmitWatermark(time);
  }

 private:
  void DeclareTables(StateRegistry& state) override {
    DeclareShared(state, TimeDomain::kEventTime);
    admission_.Declare(state, key_type_);
  }

  void Add(const Arrivals& arrivals, Output& out) override {
    const auto maps = rows_.Probe(arrivals.keys, arena_);
    const auto ends = ends_.Probe(arrivals.keys, arena_);
    admission_.ForEachOnTime(arrivals.keys, arrivals.rows, out.host(), arena_,
                             [&](size_t row, int64_t time) {
                               const Key& key = arrivals.keys[row];
                               if (rows_.Append(maps[row], time, arrivals.rows[row]))
                                 timers_->Register(key, 0, time);
                               Prolong(key, ends[row], time);
                             });
  }

  RowtimeAdmission admission_;
};

// The rows of a millisecond are emitted in the next.
class ByArrival final : public RangeOver {
 public:
  ByArrival(OverSpec spec, OverAggregates aggregates)
      : RangeOver(std::move(spec), std::move(aggregates)) {}

  std::optional<int64_t> NextClockTime() const override { return timers_->NextTime(); }

  void AdvanceClock(int64_t time, Output& out) override {
    OnTimers(*timers_, time, out, [&](const Firing& due) {
      const auto maps = rows_.Probe(due.keys, arena_);
      const auto ends = ends_.Probe(due.keys, arena_);
      due.ForEach([&](size_t i) {
        if (Ends(due.keys[i], maps[i], ends[i], due.times[i], out)) return;
        Slide(due, i, maps[i], out);
      });
    });
  }

 private:
  void DeclareTables(StateRegistry& state) override {
    DeclareShared(state, TimeDomain::kProcessingTime);
  }

  void Add(const Arrivals& arrivals, Output& out) override {
    const int64_t now = out.host().Now();
    const auto maps = rows_.Probe(arrivals.keys, arena_);
    const auto ends = ends_.Probe(arrivals.keys, arena_);
    for (size_t row = 0; row < maps.size(); ++row) {
      if (!rows_.Append(maps[row], now, arrivals.rows[row])) continue;
      timers_->Register(arrivals.keys[row], 0, now + 1);
      Prolong(arrivals.keys[row], ends[row], now);
    }
  }
};

}  // namespace

std::unique_ptr<Operator> MakeRangeOver(OverSpec spec, OverAggregates aggregates) {
  if (const std::optional<int> field = spec.rowtime_field) {
    return std::make_unique<ByRowtime>(std::move(spec), std::move(aggregates), *field);
  }
  return std::make_unique<ByArrival>(std::move(spec), std::move(aggregates));
}

}  // namespace millrace
