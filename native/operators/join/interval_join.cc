// Which pairs a row makes does not depend on the condition. So they are gathered over many rows,
// and the condition's answers then decide, in order, what is emitted, marked and stored.
#include "operators/join/interval_join.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "functions/wrapping.h"
#include "operators/join/join_results.h"
#include "operators/join/pair_condition.h"
#include "operators/timed/firing.h"
#include "operators/timed/long_state.h"
#include "operators/timed/rowtime.h"
#include "operators/timed/timed_rows.h"

namespace millrace {
namespace {

constexpr std::array kRowStateNames = {"IntervalJoinLeftCache", "IntervalJoinRightCache"};
// Flink names a side's timer after the other side.
constexpr std::array kTimerStateNames = {"IntervalJoinRightTimerState",
                                         "IntervalJoinLeftTimerState"};

class IntervalJoin final : public Operator {
 public:
  IntervalJoin(IntervalJoinSpec spec, std::optional<Evaluator> condition)
      : spec_(std::move(spec)), condition_(spec_.join, std::move(condition)), results_(spec_.join) {
    const JoinType type = spec_.join.type;
    for (const int side : {kLeft, kRight}) {
      sides_[side].key_type = spec_.join.KeyType(side);
      sides_[side].is_outer =
          type == JoinType::kFull || type == (side == kLeft ? JoinType::kLeft : JoinType::kRight);
    }
  }

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    for (const int side : {kLeft, kRight}) {
      sides_[side].rows.Declare(
          state, {kRowStateNames[side], sides_[side].key_type, RowType(side), side, true});
      sides_[side].timer.Declare(state, kTimerStateNames[side], sides_[side].key_type);
    }
    const TimeDomain domain =
        is_event_time() ? TimeDomain::kEventTime : TimeDomain::kProcessingTime;
    timers_ = &state.AddTimers("user-timers", domain, sides_[kLeft].key_type, false);
  }

  void Process(int input, const Batch& batch, Output& out) override {
    arena_.Reset();
    now_ = Now(out.host());
    Side& own = sides_[input];
    const auto keys = spec_.join.KeysOf(input, own.key_type, batch, arena_);
    arrivals_ = {
        .side = input,
        .batch = &batch,
        .keys = keys,
        .rows = EncodeRows(RowType(input), batch.fields(), batch.size, RowForm::kStored, arena_),
        .stores = own.rows.Probe(keys, arena_),
        .timers = own.timer.Probe(keys, arena_),
        .others = sides_[1 - input].rows.Probe(keys, arena_),
        .matched = arena_.AllocateZeroed<bool>(batch.size)};
    for (uint32_t row = 0; row < batch.size; ++row) FindPairs(row, out);
    JoinPairs(batch.size, out);
    results_.Flush(out);
    state_->EndBatch();
  }

  void AdvanceWatermark(int64_t time, Output& out) override {
    if (!is_event_time()) return out.EmitWatermark(time);
    FireUpTo(time, out);
    out.EmitWatermark(WrappingSubtract(time, std::ranges::max(spec_.reaches)));
  }

  std::optional<int64_t> NextClockTime() const override {
    return is_event_time() ? std::nullopt : timers_->NextTime();
  }

  void AdvanceClock(int64_t time, Output& out) override { FireUpTo(time, out); }

 private:
  struct Side {
    Type key_type;
    bool is_outer = false;
    TimedRows rows;  // Those that have had a match are marked.
    LongState timer;
    // Rows up to this time match nothing more. As in Flink it is shared by all keys, is brought up
    // to date only now and then, and is not part of a snapshot.
    int64_t expired_until = 0;
  };

  // The batch at hand.
  struct Arrivals {
    int side = kLeft;
    const Batch* batch = nullptr;
    std::span<const Key> keys = {};
    std::span<const std::string_view> rows = {};
    std::span<KeyEntry*> stores = {};
    std::span<KeyEntry*> timers = {};
    std::span<KeyEntry*> others = {};
    bool* matched = nullptr;
    uint32_t settled = 0;  // The rows before it are stored or padded.
  };

  struct Pair {
    uint32_t row;
    Member* other;
  };

  bool is_event_time() const { return spec_.rowtime_fields.has_value(); }
  const Type& RowType(int side) const { return spec_.join.sides[side].row_type; }
  int64_t Now(Host& host) const {
    return is_event_time() ? std::max<int64_t>(host.CurrentWatermark(), 0) : host.Now();
  }
  int64_t TimeOf(uint32_t row) const {
    if (!spec_.rowtime_fields) return now_;
    const int side = arrivals_.side;
    return Rowtime(RowType(side), (*spec_.rowtime_fields)[side]).Of(arrivals_.rows[row]);
  }

  void UpdateExpiry(int side) {
    sides_[side].expired_until =
        now_ == kEndOfTime ? now_ : WrappingSubtract(now_ - 1, spec_.reaches[side]);
  }

  void FindPairs(uint32_t row, Output& out) {
    const int other_side = 1 - arrivals_.side;
    Side& other = sides_[other_side];
    const int64_t time = TimeOf(row);
    const int64_t first = WrappingSubtract(time, spec_.reaches[other_side]);
    const int64_t last = WrappingAdd(time, spec_.reaches[arrivals_.side]);
    if (other.expired_until >= last) return;
    UpdateExpiry(other_side);

    KeyEntry* rows = arrivals_.others[row];
    const bool can_match = !spec_.join.IsFiltered(arrivals_.keys[row]);
    const auto make_room = [&] {
      JoinPairs(row, out);
      results_.Flush(out);
    };
    Member* oldest = nullptr;
    while ((oldest = other.rows.First(rows)) != nullptr) {
      const int64_t oldest_time = TimedRows::TimeOf(oldest);
      if (oldest_time > other.expired_until) break;
      if (can_match && oldest_time >= first && oldest_time <= last) {
        other.rows.ForEachAt(rows, oldest_time, [&](Member* stored, bool) {
          AddPair({row, stored}, out);
        });
      }
      if (other.is_outer) JoinPairs(row, out);
      Expire(other_side, rows, oldest_time, TimestampOf(*arrivals_.batch, row), out);
      other.rows.ShedIfCrowded(make_room);
    }
    if (oldest == nullptr || !can_match) return;
    other.rows.ForEachBetween(
        rows, first, last,
        [&](Member* stored) {
          AddPair({row, stored}, out);
        },
        make_room);
  }

  void AddPair(const Pair& pair, Output& out) {
    const int side = arrivals_.side;
    pairs_.push_back(pair);
    pair_rows_[side].push_back(arrivals_.rows[pair.row].data());
    pair_rows_[1 - side].push_back(sides_[1 - side].rows.Read(pair.other).data());
    if (pairs_.size() == spec_.join.batch_size) JoinPairs(pair.row, out);
  }

  // `end` is the first row that may have more pairs.
  void JoinPairs(uint32_t end, Output& out) {
    if (pairs_.empty()) return SettleRowsBefore(end, out);
    const int side = arrivals_.side;
    Side& other = sides_[1 - side];
    const Evaluation result =
        condition_.Evaluate(pair_rows_[kLeft], pair_rows_[kRight], out.host());
    for (const uint32_t passed : result.rows) {
      const Pair& pair = pairs_[passed];
      SettleRowsBefore(pair.row, out);
      results_.AddStamped(TimestampOf(*arrivals_.batch, pair.row), kLeft, pair_rows_[kLeft][passed],
                          pair_rows_[kRight][passed], out);
      arrivals_.matched[pair.row] = true;
      if (other.is_outer) other.rows.Mark(arrivals_.others[pair.row], pair.other);
    }
    SettleRowsBefore(result.failure ? pairs_[result.end].row : end, out);
    if (result.failure) results_.Flush(out);
    result.RethrowFailure();
    pairs_.clear();
    for (auto& rows : pair_rows_) rows.clear();
  }

  // Stores the rows that may yet match, and pads the others.
  void SettleRowsBefore(uint32_t end, Output& out) {
    const int side = arrivals_.side;
    Side& own = sides_[side];
    for (uint32_t& row = arrivals_.settled; row < end; ++row) {
      const int64_t time = TimeOf(row);
      if (now_ < WrappingAdd(time, spec_.reaches[side])) {
        own.rows.Append(arrivals_.stores[row], time, arrivals_.rows[row], arrivals_.matched[row]);
        KeyEntry* timer = arrivals_.timers[row];
        if (!own.timer.Get(timer)) SetTimer(side, arrivals_.keys[row], timer, time);
      } else if (own.is_outer && !arrivals_.matched[row]) {
        results_.AddStamped(TimestampOf(*arrivals_.batch, row), side, arrivals_.rows[row].data(),
                            nullptr, out);
      }
    }
  }

  // Removes the rows of one time, and pads those that need it.
  void Expire(int side, KeyEntry* rows, int64_t time, std::optional<int64_t> timestamp,
              Output& out) {
    Side& own = sides_[side];
    own.rows.ForEachAt(rows, time, [&](Member* row, bool) {
      if (own.is_outer && !own.rows.IsMarked(row)) {
        results_.AddStamped(timestamp, side, own.rows.Read(row).data(), nullptr, out);
      }
      own.rows.Remove(rows, row);
    });
  }

  void SetTimer(int side, const Key& key, KeyEntry* timer, int64_t row_time) {
    const int64_t time =
        WrappingAdd(WrappingAdd(row_time, spec_.reaches[side]), spec_.clean_up_delay + 1);
    timers_->Register(key, 0, time);
    sides_[side].timer.Set(timer, time);
  }

  void FireUpTo(int64_t time, Output& out) {
    now_ = std::max(Now(out.host()), time);  // The wall clock may have been set back.
    FireTimers(*timers_, time, spec_.join.batch_size, *state_, arena_, out.host(),
               [&](const Firing& due) { Fire(due, out); });
  }

  void Fire(const Firing& due, Output& out) {
    std::array<std::span<KeyEntry*>, 2> timers;
    std::array<std::span<KeyEntry*>, 2> rows;
    for (const int side : {kLeft, kRight}) {
      timers[side] = sides_[side].timer.Probe(due.keys, arena_);
      rows[side] = sides_[side].rows.Probe(due.keys, arena_);
    }
    due.ForEach([&](size_t i) {
      for (const int side : {kRight, kLeft}) {
        if (sides_[side].timer.Get(timers[side][i]) != due.times[i]) continue;
        if (!ExpireSome(side, rows[side][i], due, i, out)) return due.Defer(i);
        RenewTimer(side, due.keys[i], rows[side][i], timers[side][i]);
      }
    });
    results_.Flush(out);
  }

  // Returns false if it had to stop before all rows that have expired were gone.
  bool ExpireSome(int side, KeyEntry* rows, const Firing& due, size_t timer, Output& out) {
    Side& own = sides_[side];
    const auto timestamp = is_event_time() ? std::optional(due.times[timer]) : std::nullopt;
    UpdateExpiry(side);
    while (const Member* oldest = own.rows.First(rows)) {
      if (TimedRows::TimeOf(oldest) > own.expired_until) break;
      Expire(side, rows, TimedRows::TimeOf(oldest), timestamp, out);
      if (due.IsCrowded()) return false;
    }
    return true;
  }

  // Flink takes a time that is not positive for the absence of rows, and drops them all unpadded.
  void RenewTimer(int side, const Key& key, KeyEntry* rows, KeyEntry* timer) {
    Side& own = sides_[side];
    const Member* oldest = own.rows.First(rows);
    if (oldest != nullptr && TimedRows::TimeOf(oldest) > 0) {
      return SetTimer(side, key, timer, TimedRows::TimeOf(oldest));
    }
    own.timer.Clear(timer);
    if (oldest != nullptr) own.rows.Clear(rows);
  }

  const IntervalJoinSpec spec_;
  PairCondition condition_;
  JoinResults results_;
  std::array<Side, 2> sides_;
  StateRegistry* state_ = nullptr;
  TimerTable* timers_ = nullptr;
  Arena arena_;

  int64_t now_ = 0;
  Arrivals arrivals_;
  std::vector<Pair> pairs_;
  std::array<std::vector<const char*>, 2> pair_rows_;
};

}  // namespace

std::unique_ptr<Operator> MakeIntervalJoin(IntervalJoinSpec spec,
                                           std::optional<Evaluator> condition) {
  return std::make_unique<IntervalJoin>(std::move(spec), std::move(condition));
}

}  // namespace millrace
