// State: the left rows by a number that counts a key's arrivals, and the right rows by time, all
// with their kinds; and one timer per key, for its earliest row.
#include "operators/join/temporal_join.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "operators/join/join_results.h"
#include "operators/join/pair_condition.h"
#include "operators/timed/firing.h"
#include "operators/timed/idle_timers.h"
#include "operators/timed/rowtime.h"

namespace millrace {
namespace {

constexpr std::array kStateNames = {"left", "right"};
constexpr std::string_view kTimerService = "timers";

RowKind KindOf(const char* row) { return static_cast<RowKind>(row[0]); }

class TemporalJoin final : public Operator {
 public:
  TemporalJoin(TemporalJoinSpec spec, std::optional<Evaluator> condition)
      : spec_(std::move(spec)),
        key_types_{spec_.join.KeyType(kLeft), spec_.join.KeyType(kRight)},
        rowtimes_{Rowtime(RowType(kLeft), spec_.rowtime_fields[kLeft]),
                  Rowtime(RowType(kRight), spec_.rowtime_fields[kRight])},
        condition_(spec_.join, std::move(condition)),
        results_(spec_.join),
        idle_(spec_.retention) {}

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    const Type& key = key_types_[kLeft];
    for (const int side : {kLeft, kRight}) {
      rows_[side] = &state.AddMapTable({.name = kStateNames[side],
                                        .kind = FlinkStateKind::kMap,
                                        .key = key,
                                        .map_key = Type::Of(TypeId::kBigInt),
                                        .value = RowType(side),
                                        .shape = {.blob_count = 1},
                                        .encoding = "slot -> row with kind",
                                        .mirror = {.map_key = Serializer::Scalar(TypeId::kBigInt),
                                                   .value = Serializer::Row(RowType(side), side)}});
    }
    arrivals_.Declare(state, "next-index", key);
    timer_times_.Declare(state, "timer", key);
    timers_ = &state.AddTimers(kTimerService, TimeDomain::kEventTime, key, false);
    idle_.Declare(state, "cleanup-timestamp", kTimerService, key);
  }

  void Process(int input, const Batch& batch, Output& out) override {
    arena_.Reset();
    const auto keys = spec_.join.KeysOf(input, key_types_[input], batch, arena_);
    const auto rows =
        EncodeRows(RowType(input), batch.fields(), batch.size, RowForm::kStored, arena_);
    MapTable& table = *rows_[input];
    const auto maps = table.Probe(keys, {}, arena_);
    const auto timers = timer_times_.Probe(keys, arena_);
    const auto arrivals = input == kLeft ? arrivals_.Probe(keys, arena_) : std::span<KeyEntry*>();
    for (uint32_t row = 0; row < batch.size; ++row) {
      const int64_t time = rowtimes_[input].Of(rows[row]);
      const int64_t number = input == kLeft ? arrivals_.Get(arrivals[row]).value_or(0) : time;
      if (input == kLeft) arrivals_.Set(arrivals[row], number + 1);
      // The bytes are in our arena.
      *const_cast<char*>(rows[row].data()) = static_cast<char>(batch.kind(row));
      const Key map_key = Key::Of({reinterpret_cast<const char*>(&number), sizeof(number)});
      table.WriteBlob(maps[row], table.AddToReplace(maps[row], map_key), 0, rows[row]);

      const std::optional<int64_t> set = timer_times_.Get(timers[row]);
      if (set && *set <= time) continue;
      if (set) timers_->Delete(keys[row], 0, *set);
      SetTimer(keys[row], timers[row], time);
    }
    idle_.Postpone(keys, out.host());
    state_->EndBatch();
  }

  void AdvanceWatermark(int64_t time, Output& out) override {
    FireTimers(*timers_, time, spec_.join.batch_size, *state_, arena_, out.host(),
               [&](const Firing& due) { Fire(due, time, out); });
    out.EmitWatermark(time);
  }

  std::optional<int64_t> NextClockTime() const override { return idle_.timers().NextTime(); }

  void AdvanceClock(int64_t time, Output& out) override {
    FireTimers(
        idle_.timers(), time, spec_.join.batch_size, *state_, arena_, out.host(),
        [&](const Firing& due) { idle_.ForEachIdle(due, [&](size_t i) { Forget(due.keys[i]); }); });
  }

 private:
  struct StoredRow {
    int64_t number;
    Member* member;
  };

  const Type& RowType(int side) const { return spec_.join.sides[side].row_type; }

  void SetTimer(const Key& key, KeyEntry* entry, int64_t time) {
    timers_->Register(key, 0, time);
    timer_times_.Set(entry, time);
  }

  void Fire(const Firing& due, int64_t watermark, Output& out) {
    const std::span<const Key> keys = due.keys;
    const auto lefts = rows_[kLeft]->Probe(keys, {}, arena_);
    const auto rights = rows_[kRight]->Probe(keys, {}, arena_);
    const auto timers = timer_times_.Probe(keys, arena_);
    due.ForEach([&](size_t i) {
      ReadVersions(rights[i]);
      const std::optional<int64_t> next = JoinDueRows(lefts[i], watermark, out);
      for (size_t old = 1, end = VersionsUpTo(watermark); old < end; ++old) {
        rows_[kRight]->Remove(rights[i], versions_[old - 1].member);
      }
      if (next) {
        SetTimer(keys[i], timers[i], *next);
      } else {
        timer_times_.Clear(timers[i]);
      }
      if (!idle_.is_on()) return;
      if (next || !versions_.empty()) {
        idle_.Postpone(keys.subspan(i, 1), out.host());
      } else {
        idle_.Cancel(keys[i]);
        arrivals_.Clear(arrivals_.ProbeOne(keys[i]));
      }
    });
    JoinPairs(out);
    results_.Flush(out);
  }

  static StoredRow Describe(Member* member) {
    return {Load<int64_t>(member->key().data()), member};
  }

  void ReadVersions(KeyEntry* map) {
    versions_.clear();
    rows_[kRight]->ForEach(map, [&](Member* member) { versions_.push_back(Describe(member)); });
    std::ranges::sort(versions_, {}, &StoredRow::number);
  }

  size_t VersionsUpTo(int64_t time) const {
    return std::ranges::upper_bound(versions_, time, {}, &StoredRow::number) - versions_.begin();
  }

  // Returns the earliest time of the rows that must wait.
  std::optional<int64_t> JoinDueRows(KeyEntry* map, int64_t watermark, Output& out) {
    MapTable& table = *rows_[kLeft];
    std::optional<int64_t> next;
    due_rows_.clear();
    table.ForEach(map, [&](Member* member) {
      const int64_t time = rowtimes_[kLeft].Of(table.ReadBlob(member));
      if (time <= watermark) {
        due_rows_.push_back(Describe(member));
      } else {
        next = std::min(time, next.value_or(time));
      }
    });
    std::ranges::sort(due_rows_, {}, &StoredRow::number);
    for (const StoredRow& due : due_rows_) {
      AddPair(table.ReadBlob(due.member), out);
      table.Remove(map, due.member);
    }
    return next;
  }

  void AddPair(std::string_view left, Output& out) {
    if (const size_t count = VersionsUpTo(rowtimes_[kLeft].Of(left)); count != 0) {
      const char* right = rows_[kRight]->ReadBlob(versions_[count - 1].member).data();
      if (IsAccumulate(KindOf(right))) {
        pair_positions_.push_back(lefts_.size());
        pair_rows_[kLeft].push_back(left.data());
        pair_rows_[kRight].push_back(right);
      }
    }
    lefts_.push_back(left.data());
    if (lefts_.size() == spec_.join.batch_size) JoinPairs(out);
  }

  void JoinPairs(Output& out) {
    size_t done = 0;
    const auto pad_until = [&](size_t end) {
      for (; done < end && spec_.join.type == JoinType::kLeft; ++done) {
        results_.Add(KindOf(lefts_[done]), kLeft, lefts_[done], nullptr, out);
      }
    };
    if (!pair_positions_.empty()) {
      const Evaluation result =
          condition_.Evaluate(pair_rows_[kLeft], pair_rows_[kRight], out.host());
      for (const uint32_t pair : result.rows) {
        pad_until(pair_positions_[pair]);
        const char* left = pair_rows_[kLeft][pair];
        results_.Add(KindOf(left), kLeft, left, pair_rows_[kRight][pair], out);
        done = pair_positions_[pair] + 1;
      }
      if (result.failure) {
        pad_until(pair_positions_[result.end]);
        results_.Flush(out);
        result.RethrowFailure();
      }
    }
    pad_until(lefts_.size());
    lefts_.clear();
    pair_positions_.clear();
    for (auto& rows : pair_rows_) rows.clear();
  }

  // As in Flink, the key's event-time timer stays set.
  void Forget(const Key& key) {
    for (MapTable* table : rows_) table->Clear(table->ProbeOne(key));
    arrivals_.Clear(arrivals_.ProbeOne(key));
    timer_times_.Clear(timer_times_.ProbeOne(key));
  }

  const TemporalJoinSpec spec_;
  const std::array<Type, 2> key_types_;
  const std::array<Rowtime, 2> rowtimes_;
  PairCondition condition_;
  JoinResults results_;

  StateRegistry* state_ = nullptr;
  std::array<MapTable*, 2> rows_ = {};
  LongState arrivals_;
  LongState timer_times_;
  TimerTable* timers_ = nullptr;
  IdleTimers idle_;
  Arena arena_;

  std::vector<StoredRow> versions_;  // Of the key at hand.
  std::vector<StoredRow> due_rows_;
  // The left rows that wait for the condition, and those of them that have a version.
  std::vector<const char*> lefts_;
  std::vector<size_t> pair_positions_;
  std::array<std::vector<const char*>, 2> pair_rows_;
};

}  // namespace

std::unique_ptr<Operator> MakeTemporalJoin(TemporalJoinSpec spec,
                                           std::optional<Evaluator> condition) {
  return std::make_unique<TemporalJoin>(std::move(spec), std::move(condition));
}

}  // namespace millrace
