#include "operators/rank/bounded_ranking.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

// Flink does not check for NULL, and a binary row has 0 there.
int64_t ReadEnd(const Column& column, uint32_t row) {
  if (column.IsNull(row)) return 0;
  if (column.layout == Layout::kBits16) return column.data<int16_t>()[row];
  if (column.layout == Layout::kBits32) return column.data<int32_t>()[row];
  return column.data<int64_t>()[row];
}

}  // namespace

BoundedRanking::BoundedRanking(RankingSpec spec, Updates updates, RankRange range)
    : RankingOperator(std::move(spec), updates), range_(range) {}

void BoundedRanking::DeclareTables(StateRegistry& state) {
  if (range_.end_field) ends_ = &state.AddValueTable(PrimitiveState("rankEnd", TypeId::kBigInt));
}

const int64_t* BoundedRanking::RankEnds(const Batch& batch, std::span<const Key> keys) {
  auto* ends = arena().Allocate<int64_t>(batch.size);
  if (!range_.end_field) {
    std::fill_n(ends, batch.size, range_.end);
    return ends;
  }
  const auto entries = ends_->Probe(keys, {}, arena());
  int64_t disagreements = 0;
  for (uint32_t row = 0; row < batch.size; ++row) {
    const int64_t stated = ReadEnd(batch.columns[*range_.end_field], row);
    if (!ends_->Has(entries[row])) Store(ends_->Write(entries[row]), stated);
    ends[row] = Load<int64_t>(ends_->Read(entries[row]));
    if (ends[row] != stated) ++disagreements;
  }
  if (disagreements != 0) host().Count(kInvalidEndCounter, disagreements);
  return ends;
}

void BoundedRanking::Fail(const char* java_class, const char* message) {
  Flush();
  throw UserError(java_class, message);
}

void BoundedRanking::FailOnLostRow(const char* java_class) {
  Fail(java_class,
       "Top-N cannot rank rows whose sort keys tie but differ, as 0.0 and -0.0 do, or NaN and a "
       "number.");
}

}  // namespace millrace
