#include "operators/rank/deduplicate.h"

#include <utility>

#include "operators/rank/bundled_ranking.h"
#include "operators/timed/rowtime.h"

namespace millrace {
namespace {

// Flink counterpart: ProcTimeDeduplicateKeepFirstRowFunction.
class FirstToArrive final : public RankingOperator {
 public:
  explicit FirstToArrive(RankingSpec spec) : RankingOperator(std::move(spec), Updates::kFail) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    seen_ = &state.AddValueTable(PrimitiveState(kDeduplicateStateName, TypeId::kBoolean));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto entries = seen_->Probe(keys, {}, arena());
    auto* firsts = arena().Allocate<uint32_t>(batch.size);
    uint32_t count = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (seen_->Has(entries[row])) continue;
      *seen_->Write(entries[row]) = 1;
      firsts[count++] = row;
    }
    const auto rows = Encode(batch.Gather({firsts, count}, arena()));
    for (uint32_t i = 0; i < count; ++i) Emit(RowKind::kInsert, rows[i], firsts[i]);
  }

  ValueTable* seen_ = nullptr;
};

// Flink counterpart: ProcTimeDeduplicateKeepLastRowFunction.
class LastToArrive final : public RankingOperator {
 public:
  LastToArrive(RankingSpec spec, bool emits_insert)
      : RankingOperator(std::move(spec), Updates::kFail), emits_insert_(emits_insert) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    last_ = &state.AddValueTable(RowState(kDeduplicateStateName));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto rows = Encode(batch);
    if (!emits_insert_) {
      for (uint32_t row = 0; row < batch.size; ++row) Emit(RowKind::kUpdateAfter, rows[row], row);
      return;
    }
    const auto entries = last_->Probe(keys, {}, arena());
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (!last_->Has(entries[row])) {
        Emit(RowKind::kInsert, rows[row], row);
      } else {
        const std::string_view last = last_->ReadBlob(entries[row]);
        if (spec().ttl == 0 && last == rows[row]) continue;
        // Flink's heap backend holds the very row whose kind is then set. So once a key has been
        // updated, no row equals the stored one, and repeats are emitted too.
        *const_cast<char*>(rows[row].data()) = static_cast<char>(RowKind::kUpdateAfter);
        Emit(RowKind::kUpdateBefore, last, row);
        Emit(RowKind::kUpdateAfter, rows[row], row);
      }
      last_->WriteBlob(entries[row], 0, rows[row]);
    }
  }

  const bool emits_insert_;
  ValueTable* last_ = nullptr;
};

// Flink counterpart: RowTimeDeduplicateFunction. Among equal times, arrival decides.
class ByRowtime final : public RankingOperator {
 public:
  ByRowtime(RankingSpec ranking, int rowtime_field, const DeduplicateSpec& options,
            bool emits_insert)
      : RankingOperator(std::move(ranking), Updates::kFail),
        rowtime_(spec().row_type, rowtime_field),
        keeps_last_(options.keeps_last),
        renews_(spec().ttl != 0 && options.bundle_size && !options.compacts_changes),
        first_kind_(emits_insert ? RowKind::kInsert : RowKind::kUpdateAfter) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    kept_ = &state.AddValueTable(RowState(kDeduplicateStateName));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto rows = Encode(batch);
    const auto entries = kept_->Probe(keys, {}, arena());
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (!kept_->Has(entries[row])) {
        Emit(first_kind_, rows[row], row);
      } else {
        const std::string_view kept = kept_->ReadBlob(entries[row]);
        if ((rowtime_.Of(rows[row]) >= rowtime_.Of(kept)) != keeps_last_) {
          if (renews_) kept_->Write(entries[row]);
          continue;
        }
        Emit(RowKind::kUpdateBefore, kept, row);
        Emit(RowKind::kUpdateAfter, rows[row], row);
      }
      kept_->WriteBlob(entries[row], 0, rows[row]);
    }
  }

  const Rowtime rowtime_;
  const bool keeps_last_;
  const bool renews_;  // A row that loses still restarts the TTL of the kept one.
  const RowKind first_kind_;
  ValueTable* kept_ = nullptr;
};

// Flink counterpart: RowTimeDeduplicateKeepFirstRowFunction.
class FirstAtWatermark final : public RankingOperator {
 public:
  FirstAtWatermark(RankingSpec ranking, int rowtime_field)
      : RankingOperator(std::move(ranking), Updates::kFail),
        rowtime_(spec().row_type, rowtime_field) {}

  void AdvanceWatermark(int64_t time, Output& out) override {
    OnTimers(*timers_, time, out, [&](const Firing& due) { EmitWaiting(due.keys); });
    out.EmitWatermark(time);
  }

 private:
  void DeclareTables(StateRegistry& state) override {
    TableSchema waiting = RowState("waiting-to-emit-on-timer");
    waiting.ttl = 0;  // Its timer ends it.
    waiting_ = &state.AddValueTable(std::move(waiting));
    emitted_ =
        &state.AddValueTable(PrimitiveState("already-emitted-state-boolean", TypeId::kBoolean));
    timers_ = &state.AddTimers("user-timers", TimeDomain::kEventTime, key_type(), false);
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto rows = Encode(batch);
    const auto emitted = emitted_->Find(keys, {}, arena());
    const int64_t watermark = host().CurrentWatermark();
    int64_t late = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      const int64_t time = rowtime_.Of(rows[row]);
      if (time < watermark) ++late;
      if (time < watermark || emitted_->Has(emitted[row])) continue;
      KeyEntry* entry = waiting_->ProbeOne(keys[row]);
      if (waiting_->Has(entry)) {
        const int64_t earliest = rowtime_.Of(waiting_->ReadBlob(entry));
        if (time >= earliest) continue;
        timers_->Delete(keys[row], 0, earliest);
      }
      timers_->Register(keys[row], 0, time);
      waiting_->WriteBlob(entry, 0, rows[row]);
    }
    if (late != 0) host().Count(kLateRowCounter, late);
  }

  void EmitWaiting(std::span<const Key> keys) {
    const auto waiting = waiting_->Probe(keys, {}, arena());
    const auto emitted = emitted_->Probe(keys, {}, arena());
    for (uint32_t i = 0; i < keys.size(); ++i) {
      Emit(RowKind::kInsert, waiting_->ReadBlob(waiting[i]), i);
      waiting_->Remove(waiting[i]);
      *emitted_->Write(emitted[i]) = 1;
    }
  }

  const Rowtime rowtime_;
  ValueTable* waiting_ = nullptr;
  ValueTable* emitted_ = nullptr;
  TimerTable* timers_ = nullptr;
};

std::unique_ptr<Operator> MakeUnbundled(RankingSpec ranking, const DeduplicateSpec& spec) {
  const bool emits_insert = spec.emits_insert || ranking.emits_update_before;
  if (!spec.rowtime_field) {
    if (!spec.keeps_last) return std::make_unique<FirstToArrive>(std::move(ranking));
    return std::make_unique<LastToArrive>(std::move(ranking), emits_insert);
  }
  if (!spec.keeps_last && spec.emits_only_insertions) {
    return std::make_unique<FirstAtWatermark>(std::move(ranking), *spec.rowtime_field);
  }
  return std::make_unique<ByRowtime>(std::move(ranking), *spec.rowtime_field, spec, emits_insert);
}

BundleChoice ChoiceFor(const DeduplicateSpec& spec) {
  using Rows = BundleChoice::Rows;
  if (!spec.rowtime_field) return {spec.keeps_last ? Rows::kLast : Rows::kFirst};
  if (!spec.compacts_changes) return {Rows::kAll};
  return {spec.keeps_last ? Rows::kLatest : Rows::kEarliest, *spec.rowtime_field};
}

}  // namespace

std::unique_ptr<Operator> MakeDeduplicate(RankingSpec ranking, const DeduplicateSpec& spec) {
  std::unique_ptr<Operator> op = MakeUnbundled(ranking, spec);
  if (!spec.bundle_size) return op;
  return MakeBundledRanking(std::move(op), std::move(ranking), ChoiceFor(spec), *spec.bundle_size);
}

}  // namespace millrace
