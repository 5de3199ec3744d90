#include "operators/rank/top_n.h"

#include <algorithm>
#include <utility>

#include "operators/rank/ranked_rows.h"

namespace millrace {
namespace {

// Keeps a partition's best rows in order. Flink keeps some more, which never show.
class AppendOnlyTopN final : public BoundedRanking {
 public:
  AppendOnlyTopN(RankingSpec ranking, const std::vector<SortField>& order, RankRange range)
      : BoundedRanking(std::move(ranking), Updates::kAccept, range),
        order_(spec().row_type, order),
        schema_(RankedRowsSchema("data-state-with-append", key_type(), spec().row_type, order)) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    BoundedRanking::DeclareTables(state);
    lists_ = &state.AddListTable(schema_);
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const int64_t* ends = RankEnds(batch, keys);
    const auto rows = Encode(batch);
    const auto lists = lists_->Probe(keys, {}, arena());
    for (uint32_t row = 0; row < batch.size; ++row) {
      KeyEntry* list = lists[row];
      const int64_t end = ends[row];
      // State that stock Flink wrote may have rows beyond the end.
      while (lists_->Size(list) > std::max<int64_t>(end, 0)) lists_->RemoveLast(list);
      const uint32_t size = lists_->Size(list);
      const bool beats_last = size != 0 && Compare(rows[row], list, size - 1) < 0;
      const int64_t full = range().end_field ? std::min(end, kAssumedVariableEnd) : end;
      if (!beats_last && size >= full) continue;

      const uint32_t position = beats_last ? Search(rows[row], list, size - 1, 0) : size;
      lists_->Insert(list, position, rows[row]);
      if (shifts_ranks()) {
        EmitShift(list, position, end, row);
      } else {
        if (size >= end) Emit(RowKind::kDelete, lists_->At(list, size), row);
        Emit(RowKind::kInsert, rows[row], row);
      }
      if (size >= end) lists_->RemoveLast(list);
    }
  }

  int Compare(std::string_view row, const KeyEntry* list, uint32_t position) const {
    return order_.Compare(row.data(), lists_->At(list, position).data());
  }

  uint32_t Search(std::string_view row, const KeyEntry* list, uint32_t high, int limit) const {
    return SearchRanked(order_, row, *lists_, list, high, limit);
  }

  // Every rank from that of the row at `position` on has another row.
  void EmitShift(const KeyEntry* list, uint32_t position, int64_t end, uint32_t cause) {
    const uint32_t size = lists_->Size(list);
    const bool grew = size <= end && size >= range().start;
    if (order_.has_floats() && IsLostAmongTies(list, position)) {
      if (grew) FailOnLostRow();
      return;
    }
    for (int64_t rank = std::max(int64_t{position} + 1, range().start); rank < size; ++rank) {
      Emit(RowKind::kUpdateBefore, lists_->At(list, rank), cause, rank);
      Emit(RowKind::kUpdateAfter, lists_->At(list, rank - 1), cause, rank);
    }
    if (grew) Emit(RowKind::kInsert, lists_->At(list, size - 1), cause, size);
  }

  bool IsLostAmongTies(const KeyEntry* list, uint32_t position) const {
    const std::string_view row = lists_->At(list, position);
    return !order_.SameKey(row.data(), lists_->At(list, Search(row, list, position, 1)).data());
  }

  const SortOrder order_;
  const TableSchema schema_;
  ListTable* lists_ = nullptr;
};

class Top1 final : public RankingOperator {
 public:
  Top1(RankingSpec ranking, const std::vector<SortField>& order)
      : RankingOperator(std::move(ranking), Updates::kAccept), order_(spec().row_type, order) {}

  void Open(Output& out) override { out.host().Count(kInvalidEndCounter, 0); }

 private:
  void DeclareTables(StateRegistry& state) override {
    best_ = &state.AddValueTable(RowState("Top1-Rank-State"));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto rows = Encode(batch);
    const auto entries = best_->Probe(keys, {}, arena());
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (!best_->Has(entries[row])) {
        Emit(RowKind::kInsert, rows[row], row);
      } else {
        const std::string_view best = best_->ReadBlob(entries[row]);
        if (order_.Compare(rows[row].data(), best.data()) >= 0) continue;
        Emit(RowKind::kUpdateBefore, best, row);
        Emit(RowKind::kUpdateAfter, rows[row], row);
      }
      best_->WriteBlob(entries[row], 0, rows[row]);
    }
  }

  const SortOrder order_;
  ValueTable* best_ = nullptr;
};

class FirstN final : public BoundedRanking {
 public:
  FirstN(RankingSpec spec, RankRange range)
      : BoundedRanking(std::move(spec), Updates::kFail, range) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    BoundedRanking::DeclareTables(state);
    counts_ = &state.AddValueTable(PrimitiveState("counterState", TypeId::kInt));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const int64_t* ends = RankEnds(batch, keys);
    const auto rows = Encode(batch);
    const auto entries = counts_->Probe(keys, {}, arena());
    for (uint32_t row = 0; row < batch.size; ++row) {
      const int64_t count = Load<int32_t>(counts_->Read(entries[row]));
      if (count >= ends[row]) continue;
      const auto rank = static_cast<int32_t>(count + 1);
      Store(counts_->Write(entries[row]), rank);
      if (rank >= range().start) Emit(RowKind::kInsert, rows[row], row, rank);
    }
  }

  ValueTable* counts_ = nullptr;
};

}  // namespace

std::unique_ptr<Operator> MakeAppendOnlyTopN(RankingSpec spec, const std::vector<SortField>& order,
                                             RankRange range) {
  return std::make_unique<AppendOnlyTopN>(std::move(spec), order, range);
}

std::unique_ptr<Operator> MakeTop1(RankingSpec spec, const std::vector<SortField>& order) {
  return std::make_unique<Top1>(std::move(spec), order);
}

std::unique_ptr<Operator> MakeFirstN(RankingSpec spec, RankRange range) {
  return std::make_unique<FirstN>(std::move(spec), range);
}

}  // namespace millrace
