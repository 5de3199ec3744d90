#include "operators/rank/changelog_normalize.h"

#include <utility>

#include "operators/rank/deduplicate.h"

namespace millrace {
namespace {

class ChangelogNormalize final : public RankingOperator {
 public:
  ChangelogNormalize(RankingSpec spec, std::optional<NormalizeFilter> filter, bool compares_kinds)
      : RankingOperator(std::move(spec), Updates::kAccept),
        filter_(std::move(filter)),
        compares_kinds_(compares_kinds) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    latest_ = &state.AddValueTable(RowState(kDeduplicateStateName));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto rows = Encode(batch);
    const auto entries = latest_->Probe(keys, {}, arena());
    passes_ = filter_ ? arena().AllocateZeroed<bool>(batch.size) : nullptr;
    filtered_end_ = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      KeyEntry* entry = entries[row];
      const bool is_known = latest_->Has(entry);
      const std::string_view latest = latest_->ReadBlob(entry);
      const bool accumulates = IsAccumulate(batch.kind(row));
      const bool may_repeat = compares_kinds_ ? batch.kind(row) == RowKind::kInsert : accumulates;
      if (may_repeat && is_known && spec().ttl == 0 && latest == rows[row]) continue;
      if (accumulates && (!filter_ || Passes(*filter_, batch, row))) {
        if (is_known) Emit(RowKind::kUpdateBefore, latest, row);
        Emit(is_known ? RowKind::kUpdateAfter : RowKind::kInsert, rows[row], row);
        latest_->WriteBlob(entry, 0, rows[row]);
      } else if (is_known) {
        Emit(RowKind::kDelete, latest, row);
        latest_->Remove(entry);
      }
    }
  }

  // Filters the later rows along with this one, but no retraction, which may have only its key.
  bool Passes(NormalizeFilter& filter, const Batch& batch, uint32_t row) {
    if (row < filtered_end_) return passes_[row];
    filter_arena_.Reset();
    const uint32_t end = filter.has_effects ? row + 1 : batch.size;
    auto* asked = filter_arena_.Allocate<uint32_t>(end - row);
    uint32_t count = 0;
    for (uint32_t later = row; later < end; ++later) {
      if (IsAccumulate(batch.kind(later))) asked[count++] = later;
    }
    const Evaluation result = filter.condition.Evaluate(batch.Gather({asked, count}, filter_arena_),
                                                        host(), filter_arena_);
    if (result.end == 0) {
      Flush();
      result.RethrowFailure();
    }
    for (const uint32_t passed : result.rows) passes_[asked[passed]] = true;
    filtered_end_ = result.end == count ? end : asked[result.end];
    return passes_[row];
  }

  std::optional<NormalizeFilter> filter_;
  const bool compares_kinds_;
  ValueTable* latest_ = nullptr;
  bool* passes_ = nullptr;  // For the batch's rows before `filtered_end_`.
  uint32_t filtered_end_ = 0;
  Arena filter_arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeChangelogNormalize(RankingSpec spec,
                                                 std::optional<NormalizeFilter> filter,
                                                 bool compares_kinds) {
  return std::make_unique<ChangelogNormalize>(std::move(spec), std::move(filter), compares_kinds);
}

}  // namespace millrace
