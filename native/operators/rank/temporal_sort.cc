#include "operators/rank/temporal_sort.h"

#include <algorithm>
#include <utility>

#include "operators/timed/long_state.h"
#include "operators/timed/rowtime.h"
#include "operators/timed/timed_rows.h"

namespace millrace {
namespace {

// All rows have one key.
class TemporalSort : public RankingOperator {
 protected:
  TemporalSort(RankingSpec ranking, const std::vector<SortField>& order)
      : RankingOperator(std::move(ranking), Updates::kAccept), order_(spec().row_type, order) {}

  void Hold(std::string_view row) { held_.push_back(row); }

  void EmitHeld() {
    if (held_.size() > 1) {
      std::ranges::stable_sort(held_, [&](std::string_view a, std::string_view b) {
        return order_.Compare(a.data(), b.data()) < 0;
      });
    }
    for (const std::string_view row : held_) Emit(RowKind::kInsert, row, 0);
    held_.clear();
  }

  TimerTable* timers_ = nullptr;

 private:
  const SortOrder order_;
  std::vector<std::string_view> held_;
};

class RowtimeSort final : public TemporalSort {
 public:
  RowtimeSort(RankingSpec ranking, int rowtime_field, const std::vector<SortField>& order)
      : TemporalSort(std::move(ranking), order), rowtime_(spec().row_type, rowtime_field) {}

  void AdvanceWatermark(int64_t time, Output& out) override {
    OnTimers(*timers_, time, out, [&](const Firing& due) { Fire(due); });
    out.EmitWatermark(time);
  }

 private:
  void DeclareTables(StateRegistry& state) override {
    rows_.Declare(state, {"dataState", key_type(), spec().row_type});
    last_fired_.Declare(state, "lastTriggeringTsState", key_type());
    timers_ = &state.AddTimers("user-timers", TimeDomain::kEventTime, key_type(), false);
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    KeyEntry* rows = rows_.Probe(keys.first(1), arena())[0];
    const std::optional<int64_t> last_fired = last_fired_.Get(last_fired_.ProbeOne(keys[0]));
    for (const std::string_view row : Encode(batch)) {
      const int64_t time = rowtime_.Of(row);
      if (last_fired && time <= *last_fired) continue;
      if (rows_.Append(rows, time, row)) timers_->Register(keys[0], 0, time);
    }
  }

  void Fire(const Firing& due) {
    KeyEntry* rows = rows_.Probe(due.keys.first(1), arena())[0];
    KeyEntry* last_fired = last_fired_.ProbeOne(due.keys[0]);
    due.ForEach([&](size_t timer) {
      const int64_t time = due.times[timer];
      const bool has_rows = rows_.ForEachAt(rows, time, [&](Member* row, bool /*is_newest*/) {
        Hold(rows_.Read(row));
        rows_.Remove(rows, row);
      });
      if (has_rows) last_fired_.Set(last_fired, time);
      EmitHeld();
    });
  }

  const Rowtime rowtime_;
  TimedRows rows_;
  LongState last_fired_;
};

// The first timer to fire takes all rows, even those of a later millisecond.
class ProctimeSort final : public TemporalSort {
 public:
  ProctimeSort(RankingSpec ranking, const std::vector<SortField>& order)
      : TemporalSort(std::move(ranking), order) {}

  std::optional<int64_t> NextClockTime() const override { return timers_->NextTime(); }

  void AdvanceClock(int64_t time, Output& out) override {
    OnTimers(*timers_, time, out, [&](const Firing& due) {
      KeyEntry* list = lists_->ProbeOne(due.keys[0]);
      lists_->ForEach(list, [&](std::string_view row) { Hold(row); });
      EmitHeld();
      if (lists_->Has(list)) lists_->Clear(list);
    });
  }

 private:
  void DeclareTables(StateRegistry& state) override {
    lists_ = &state.AddListTable({.name = "sortState",
                                  .kind = FlinkStateKind::kList,
                                  .key = key_type(),
                                  .value = spec().row_type,
                                  .encoding = "rows",
                                  .mirror = {.value = Serializer::Row(spec().row_type)}});
    timers_ = &state.AddTimers("user-timers", TimeDomain::kProcessingTime, key_type(), false);
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    KeyEntry* list = lists_->ProbeToAppend(keys.first(1), {}, arena())[0];
    for (const std::string_view row : Encode(batch)) lists_->Insert(list, lists_->Size(list), row);
    timers_->Register(keys[0], 0, host().Now() + 1);
  }

  ListTable* lists_ = nullptr;
};

}  // namespace

std::unique_ptr<Operator> MakeRowtimeSort(RankingSpec spec, int rowtime_field,
                                          const std::vector<SortField>& order) {
  return std::make_unique<RowtimeSort>(std::move(spec), rowtime_field, order);
}

std::unique_ptr<Operator> MakeProctimeSort(RankingSpec spec, const std::vector<SortField>& order) {
  return std::make_unique<ProctimeSort>(std::move(spec), order);
}

}  // namespace millrace
