#include "operators/join/proctime_temporal_join.h"

#include <utility>

#include "operators/join/join_results.h"
#include "operators/join/pair_condition.h"
#include "operators/timed/firing.h"
#include "operators/timed/idle_timers.h"

namespace millrace {
namespace {

class ProctimeTemporalJoin final : public Operator {
 public:
  ProctimeTemporalJoin(JoinSpec spec, int64_t retention, std::optional<Evaluator> condition)
      : spec_(std::move(spec)),
        key_types_{spec_.KeyType(kLeft), spec_.KeyType(kRight)},
        condition_(spec_, std::move(condition)),
        results_(spec_),
        idle_(retention) {}

  void DeclareState(StateRegistry& state) override {
    const Type& right = spec_.sides[kRight].row_type;
    state_ = &state;
    latest_ = &state.AddValueTable({.name = "right",
                                    .key = key_types_[kLeft],
                                    .value = right,
                                    .shape = {.blob_count = 1},
                                    .encoding = "row with kind",
                                    .mirror = {.value = Serializer::Row(right, kRight)}});
    idle_.Declare(state, "cleanup-timestamp", "timers", key_types_[kLeft]);
  }

  void Process(int input, const Batch& batch, Output& out) override {
    arena_.Reset();
    const auto keys = spec_.KeysOf(input, key_types_[input], batch, arena_);
    if (input == kLeft) {
      Join(batch, keys, out);
    } else {
      Store(batch, keys, out.host());
    }
    state_->EndBatch();
  }

  std::optional<int64_t> NextClockTime() const override { return idle_.timers().NextTime(); }

  void AdvanceClock(int64_t time, Output& out) override {
    const auto expire = [&](const Firing& due) {
      const auto entries = latest_->Probe(due.keys, {}, arena_);
      idle_.ForEachIdle(due, [&](size_t timer) { latest_->Remove(entries[timer]); });
    };
    FireTimers(idle_.timers(), time, spec_.batch_size, *state_, arena_, out.host(), expire);
  }

 private:
  std::span<std::string_view> Encode(int side, const Batch& batch) {
    return EncodeRows(spec_.sides[side].row_type, batch.fields(), batch.size, RowForm::kStored,
                      arena_);
  }

  void Store(const Batch& batch, std::span<const Key> keys, Host& host) {
    const auto rows = Encode(kRight, batch);
    const auto entries = latest_->ProbeToReplace(keys, {}, arena_);
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (IsAccumulate(batch.kind(row))) {
        // The bytes are in our arena.
        *const_cast<char*>(rows[row].data()) = static_cast<char>(batch.kind(row));
        latest_->WriteBlob(entries[row], 0, rows[row]);
        idle_.Postpone(keys.subspan(row, 1), host);
      } else {
        latest_->Remove(entries[row]);
        if (idle_.is_on()) idle_.Cancel(keys[row]);
      }
    }
  }

  void Join(const Batch& batch, std::span<Key> keys, Output& out) {
    const auto entries = latest_->Probe(keys, {}, arena_);
    auto* found = arena_.Allocate<uint32_t>(batch.size);
    auto* rights = arena_.Allocate<const char*>(batch.size);
    uint32_t count = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (!latest_->Has(entries[row])) continue;
      found[count] = row;
      keys[count] = keys[row];
      rights[count++] = latest_->ReadBlob(entries[row]).data();
    }
    if (count == 0) return;
    const auto rows =
        Encode(kLeft, count == batch.size ? batch : batch.Gather({found, count}, arena_));
    auto* lefts = arena_.Allocate<const char*>(count);
    for (uint32_t pair = 0; pair < count; ++pair) lefts[pair] = rows[pair].data();
    const Evaluation result = condition_.Evaluate({lefts, count}, {rights, count}, out.host());
    for (const uint32_t pair : result.rows) {
      results_.Add(batch.kind(found[pair]), kLeft, lefts[pair], rights[pair], out);
    }
    results_.Flush(out);
    result.RethrowFailure();
    idle_.Postpone(keys.first(count), out.host());
  }

  const JoinSpec spec_;
  const std::array<Type, 2> key_types_;
  PairCondition condition_;
  JoinResults results_;
  IdleTimers idle_;
  StateRegistry* state_ = nullptr;
  ValueTable* latest_ = nullptr;
  Arena arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeProctimeTemporalJoin(JoinSpec spec, int64_t retention,
                                                   std::optional<Evaluator> condition) {
  return std::make_unique<ProctimeTemporalJoin>(std::move(spec), retention, std::move(condition));
}

}  // namespace millrace
