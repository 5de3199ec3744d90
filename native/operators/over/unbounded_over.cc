#include "operators/over/unbounded_over.h"

#include <utility>

#include "operators/over/over_operator.h"
#include "operators/timed/idle_timers.h"
#include "operators/timed/rowtime.h"

namespace millrace {
namespace {

// A row at or before the watermark is late. The others are stored until it reaches them.
class ByRowtime final : public OverOperator {
 public:
  ByRowtime(OverSpec spec, OverAggregates aggregates, int rowtime_field)
      : OverOperator(std::move(spec), std::move(aggregates)),
        rowtime_(spec_.input, rowtime_field),
        idle_(spec_.retention) {}

  void AdvanceWatermark(int64_t time, Output& out) override {
    OnTimers(*timers_, time, out, [&](const Firing& due) {
      const auto maps = rows_.Probe(due.keys, arena_);
      due.ForEach([&](size_t i) {
        if (spec_.fires_at_each_watermark) {
          FireUpTo(time, due, i, maps[i], out);
        } else {
          Fire(due.keys[i], maps[i], due.times[i], due.times[i], out);
        }
      });
      idle_.Postpone(due.keys, out.host());
    });
    out.EmitWatermark(time);
  }

  std::optional<int64_t> NextClockTime() const override { return idle_.timers().NextTime(); }

  void AdvanceClock(int64_t time, Output& out) override {
    OnTimers(idle_.timers(), time, out, [&](const Firing& due) {
      const auto maps = rows_.Probe(due.keys, arena_);
      idle_.ForEachIdle(due, [&](size_t i) {
        if (rows_.First(maps[i]) == nullptr) {
          frames_.Forget(due.keys[i], out);
        } else {
          idle_.Postpone(due.keys.subspan(i, 1), out.host());
        }
      });
    });
  }

 private:
  void DeclareTables(StateRegistry& state) override {
    DeclareRowsAndFrames(state);
    timers_ = &state.AddTimers(kTimerService, TimeDomain::kEventTime, key_type_, false);
    idle_.Declare(state, "RowTimeUnboundedOverCleanupTime", kTimerService, key_type_);
  }

  void Add(const Arrivals& arrivals, Output& out) override {
    idle_.Postpone(arrivals.keys, out.host());
    const auto maps = rows_.Probe(arrivals.keys, arena_);
    const int64_t watermark = out.host().CurrentWatermark();
    int64_t late = 0;
    for (size_t row = 0; row < maps.size(); ++row) {
      const int64_t time = rowtime_.Of(arrivals.rows[row]);
      if (time <= watermark) {
        ++late;
        continue;
      }
      const bool is_new_time = rows_.Append(maps[row], time, arrivals.rows[row]);
      if (spec_.fires_at_each_watermark) {
        timers_->Register(arrivals.keys[row], 0, watermark < 0 ? 0 : watermark + 1);
      } else if (is_new_time) {
        timers_->Register(arrivals.keys[row], 0, time);
      }
    }
    if (late != 0) out.host().Count(kLateRowCounter, late);
  }

  // The rows have the timer's time as their record timestamp, whatever their own.
  void FireUpTo(int64_t watermark, const Firing& due, size_t timer, KeyEntry* rows, Output& out) {
    const Key& key = due.keys[timer];
    for (bool has_fired = false; const Member* row = rows_.First(rows); has_fired = true) {
      const int64_t time = TimedRows::TimeOf(row);
      if (time > watermark) return timers_->Register(key, 0, watermark + 1);
      if (has_fired && due.IsCrowded()) return due.Defer(timer);
      Fire(key, rows, time, due.times[timer], out);
    }
  }

  void Fire(const Key& key, KeyEntry* rows, int64_t time, int64_t timestamp, Output& out) {
    if (!spec_.counts_rows) EmitPeers(key, rows, time, timestamp, out);
    rows_.ForEachAt(rows, time, [&](Member* row, bool /*is_newest*/) {
      if (spec_.counts_rows) frames_.Emit(key, rows_.Read(row), true, timestamp, out);
      rows_.Remove(rows, row);
    });
  }

  const Rowtime rowtime_;
  TimerTable* timers_ = nullptr;
  IdleTimers idle_;
};

class ByArrival final : public OverOperator {
 public:
  ByArrival(OverSpec spec, OverAggregates aggregates)
      : OverOperator(std::move(spec), std::move(aggregates)) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    frames_.Declare(state, key_type_, spec_.retention);
  }

  void Add(const Arrivals& arrivals, Output& out) override {
    for (uint32_t row = 0; row < arrivals.batch.size; ++row) {
      frames_.Emit(arrivals.keys[row], arrivals.rows[row], true, TimestampOf(arrivals.batch, row),
                   out);
    }
  }
};

}  // namespace

std::unique_ptr<Operator> MakeUnboundedOver(OverSpec spec, OverAggregates aggregates) {
  if (const std::optional<int> field = spec.rowtime_field) {
    return std::make_unique<ByRowtime>(std::move(spec), std::move(aggregates), *field);
  }
  return std::make_unique<ByArrival>(std::move(spec), std::move(aggregates));
}

}  // namespace millrace
