#include "operators/rank/bundled_ranking.h"

#include <utility>

#include "core/row_codec.h"
#include "operators/bundle/bundle_operator.h"
#include "operators/timed/rowtime.h"

namespace millrace {
namespace {

class BundledRanking final : public MapBundleOperator {
 public:
  BundledRanking(std::unique_ptr<Operator> inner, RankingSpec spec, BundleChoice choice,
                 int64_t bundle_size)
      : MapBundleOperator(bundle_size),
        inner_(std::move(inner)),
        spec_(std::move(spec)),
        key_type_(spec_.row_type.Project(spec_.partition)),
        choice_(choice.rows),
        rowtime_(spec_.row_type, choice.rowtime_field) {}

  void DeclareState(StateRegistry& state) override { inner_->DeclareState(state); }
  void Open(Output& out) override { inner_->Open(out); }

 private:
  using Rows = BundleChoice::Rows;

  void Add(int /*input*/, const Batch& batch, Output& /*out*/) override {
    arena_.Reset();
    const auto entries = bundle_.Probe(
        EncodeKeys(key_type_, batch.Project(spec_.partition, arena_), batch.size, arena_), arena_);
    const auto rows =
        EncodeRows(spec_.row_type, batch.fields(), batch.size, RowForm::kStored, arena_);
    for (uint32_t row = 0; row < batch.size; ++row) {
      Bundle::Entry* entry = entries[row];
      if (entry->last == nullptr || choice_ == Rows::kAll) {
        bundle_.Append(entry, batch.kind(row), rows[row]);
      } else if (Displaces(rows[row], entry->last->bytes())) {
        bundle_.ReplaceLast(entry, batch.kind(row), rows[row]);
      }
    }
  }

  bool Displaces(std::string_view row, std::string_view held) const {
    if (choice_ == Rows::kFirst || choice_ == Rows::kLast) return choice_ == Rows::kLast;
    return (rowtime_.Of(row) >= rowtime_.Of(held)) == (choice_ == Rows::kLatest);
  }

  void Flush(Output& out) override {
    bundle_.Drain(spec_.batch_size, out.host(), [&](const Bundle::Part& part) {
      part.ForEachBatch(
          spec_.row_type, Demand::Everything(), spec_.batch_size, arena_, out.host(),
          [&](const Batch& batch, size_t /*first*/) { inner_->Process(0, batch, out); });
    });
  }

  const std::unique_ptr<Operator> inner_;
  const RankingSpec spec_;
  const Type key_type_;
  const Rows choice_;
  const Rowtime rowtime_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeBundledRanking(std::unique_ptr<Operator> inner, RankingSpec spec,
                                             BundleChoice choice, int64_t bundle_size) {
  return std::make_unique<BundledRanking>(std::move(inner), std::move(spec), choice, bundle_size);
}

}  // namespace millrace
