#include "operators/over/rows_over.h"

#include <limits>
#include <utility>

#include "operators/over/over_operator.h"
#include "operators/over/rowtime_admission.h"
#include "operators/timed/idle_timers.h"

namespace millrace {
namespace {

class RowsOver : public OverOperator {
 public:
  std::optional<int64_t> NextClockTime() const final { return idle_.timers().NextTime(); }

  void AdvanceClock(int64_t time, Output& out) final {
    OnTimers(idle_.timers(), time, out, [&](const Firing& due) {
      const auto maps = rows_.Probe(due.keys, arena_);
      idle_.ForEachIdle(due, [&](size_t i) {
        const Key& key = due.keys[i];
        if (!LetGo(key, maps[i])) return idle_.Postpone({&key, 1}, out.host());
        rows_.Clear(maps[i]);
        counts_.Clear(counts_.ProbeOne(key));
        frames_.Forget(key, out);
      });
    });
  }

 protected:
  RowsOver(OverSpec spec, OverAggregates aggregates)
      : OverOperator(std::move(spec), std::move(aggregates)), idle_(spec_.retention) {}

  void DeclareShared(StateRegistry& state, const char* idle_state_name) {
    DeclareRowsAndFrames(state);
    counts_.Declare(state, "processedCountState", key_type_);
    idle_.Declare(state, idle_state_name, kTimerService, key_type_);
  }

  // Counts one more row in the frame, and returns false if it was full.
  bool Grow(KeyEntry* count) {
    const int64_t before = counts_.Get(count).value_or(0);
    if (before >= spec_.length) return false;
    counts_.Set(count, before + 1);
    return true;
  }

  LongState counts_;
  IdleTimers idle_;

 private:
  // Drops the subclass's state of an idle key, or returns false if the key must stay.
  virtual bool LetGo(const Key& key, KeyEntry* rows) = 0;
};

class ByRowtime final : public RowsOver {
 public:
  ByRowtime(OverSpec spec, OverAggregates aggregates, int rowtime_field)
      : RowsOver(std::move(spec), std::move(aggregates)), admission_(spec_.input, rowtime_field) {}

  void AdvanceWatermark(int64_t time, Output& out) override {
    OnTimers(*timers_, time, out, [&](const Firing& due) {
      const auto maps = rows_.Probe(due.keys, arena_);
      const auto counts = counts_.Probe(due.keys, arena_);
      const auto fired = admission_.last_fired().Probe(due.keys, arena_);
      due.ForEach([&](size_t i) {
        const Key& key = due.keys[i];
        rows_.ForEachAt(maps[i], due.times[i], [&](Member* row, bool /*is_newest*/) {
          const std::string_view bytes = rows_.Read(row);
          if (!Grow(counts[i])) Retire(key, maps[i], rows_.First(maps[i]), out);
          frames_.Emit(key, bytes, true, due.times[i], out);
        });
        admission_.last_fired().Set(fired[i], due.times[i]);
      });
      idle_.Postpone(due.keys, out.host());
    });
    out.EmitWatermark(time);
  }

 private:
  void DeclareTables(StateRegistry& state) override {
    DeclareShared(state, "RowTimeBoundedRowsOverCleanupTime");
    admission_.Declare(state, key_type_);
    timers_ = &state.AddTimers(kTimerService, TimeDomain::kEventTime, key_type_, false);
  }

  void Add(const Arrivals& arrivals, Output& out) override {
    idle_.Postpone(arrivals.keys, out.host());
    const auto maps = rows_.Probe(arrivals.keys, arena_);
    admission_.ForEachOnTime(arrivals.keys, arrivals.rows, out.host(), arena_,
                             [&](size_t row, int64_t time) {
                               if (!rows_.Append(maps[row], time, arrivals.rows[row])) return;
                               timers_->Register(arrivals.keys[row], 0, time);
                             });
  }

  bool LetGo(const Key& key, KeyEntry* rows) override {
    LongState& last_fired = admission_.last_fired();
    KeyEntry* fired = last_fired.ProbeOne(key);
    const int64_t time = last_fired.Get(fired).value_or(0);
    const bool has_waiting_rows =
        time != std::numeric_limits<int64_t>::max() && rows_.FirstFrom(rows, time + 1) != nullptr;
    if (!has_waiting_rows) last_fired.Clear(fired);
    return !has_waiting_rows;
  }

  RowtimeAdmission admission_;
  TimerTable* timers_ = nullptr;
};

class ByArrival final : public RowsOver {
 public:
  ByArrival(OverSpec spec, OverAggregates aggregates)
      : RowsOver(std::move(spec), std::move(aggregates)) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    DeclareShared(state, "ProcTimeBoundedRowsOverCleanupTime");
    oldest_times_.Declare(state, "smallestTSState", key_type_);
  }

  void Add(const Arrivals& arrivals, Output& out) override {
    const int64_t now = out.host().Now();
    idle_.Postpone(arrivals.keys, out.host());
    const auto maps = rows_.Probe(arrivals.keys, arena_);
    const auto counts = counts_.Probe(arrivals.keys, arena_);
    const auto oldest_times = oldest_times_.Probe(arrivals.keys, arena_);
    for (uint32_t row = 0; row < arrivals.batch.size; ++row) {
      const Key& key = arrivals.keys[row];
      const std::optional<int64_t> oldest = oldest_times_.Get(oldest_times[row]);
      if (!oldest) oldest_times_.Set(oldest_times[row], now);
      if (!Grow(counts[row])) {
        RetireOldest(key, maps[row], oldest_times[row], oldest.value_or(now), out);
      }
      rows_.Append(maps[row], now, arrivals.rows[row]);
      frames_.Emit(key, arrivals.rows[row], true, TimestampOf(arrivals.batch, row), out);
    }
  }

  // Flink looks for the next oldest time before it stores the new row. So in a frame of one row it
  // finds none, and then the next row has nothing to retire.
  void RetireOldest(const Key& key, KeyEntry* rows, KeyEntry* oldest, int64_t time, Output& out) {
    if (rows_.NewestAt(rows, time) != nullptr) Retire(key, rows, rows_.FirstFrom(rows, time), out);
    if (rows_.NewestAt(rows, time) != nullptr) return;
    const Member* first = rows_.First(rows);
    oldest_times_.Set(
        oldest, first == nullptr ? std::numeric_limits<int64_t>::max() : TimedRows::TimeOf(first));
  }

  bool LetGo(const Key& key, KeyEntry* /*rows*/) override {
    oldest_times_.Clear(oldest_times_.ProbeOne(key));
    return true;
  }

  LongState oldest_times_;
};

}  // namespace

std::unique_ptr<Operator> MakeRowsOver(OverSpec spec, OverAggregates aggregates) {
  if (const std::optional<int> field = spec.rowtime_field) {
    return std::make_unique<ByRowtime>(std::move(spec), std::move(aggregates), *field);
  }
  return std::make_unique<ByArrival>(std::move(spec), std::move(aggregates));
}

}  // namespace millrace
