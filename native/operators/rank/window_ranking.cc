#include "operators/rank/window_ranking.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "core/pick.h"
#include "operators/rank/ranked_rows.h"
#include "operators/timed/rowtime.h"

namespace millrace {
namespace {

class WindowRanking : public RankingOperator {
 public:
  WindowRanking(RankingSpec spec, const Slicing& windows)
      : RankingOperator(std::move(spec), Updates::kAccept), windows_(windows) {}

  void Open(Output& out) final {
    watermark_ = out.host().CurrentWatermark();
    out.host().Count(kLateRowCounter, 0);
  }

  void AdvanceWatermark(int64_t time, Output& out) final {
    if (time > watermark_) {
      watermark_ = time;
      OnTimers(*timers_, time, out, [&](const Firing& due) { Close(due); });
    }
    out.EmitWatermark(watermark_);
  }

 protected:
  struct Rows {
    std::span<const Key> keys;
    std::span<const int64_t> windows;
    std::span<const std::string_view> bytes;
  };

  void SetTimer(const Rows& rows, size_t row) {
    timers_->Register(rows.keys[row], rows.windows[row], windows_.FiringTime(rows.windows[row]));
  }

 private:
  virtual void DeclareRows(StateRegistry& state) = 0;
  virtual void Add(const Rows& rows) = 0;
  virtual void Close(const Firing& due) = 0;

  void DeclareTables(StateRegistry& state) final {
    DeclareRows(state);
    timers_ = &state.AddTimers("window-timers", TimeDomain::kEventTime, key_type(), true);
  }

  void Apply(const Batch& batch, std::span<const Key> keys) final {
    const std::span<int64_t> windows = windows_.Assign(batch, host(), arena());
    auto* kept = arena().Allocate<uint32_t>(batch.size);
    uint32_t count = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (windows_.HasFired(windows[row], watermark_)) continue;
      if (!IsAccumulate(batch.kind(row))) {
        throw UserError("java.lang.UnsupportedOperationException",
                        "A window's Top-N or deduplication cannot take a retraction.");
      }
      kept[count++] = row;
    }
    if (count == batch.size) return Add({keys, windows, Encode(batch)});
    host().Count(kLateRowCounter, batch.size - count);
    const Selection rows(kept, count);
    Add({Pick(keys, rows, arena()), Pick(windows, rows, arena()),
         Pick(Encode(batch), rows, arena())});
  }

  const Slicing windows_;
  TimerTable* timers_ = nullptr;
  int64_t watermark_ = 0;
};

class WindowTopN final : public WindowRanking {
 public:
  WindowTopN(RankingSpec ranking, const Slicing& windows, const std::vector<SortField>& order,
             RankRange range)
      : WindowRanking(std::move(ranking), windows),
        order_(spec().row_type, order),
        schema_(RankedRowsSchema("window_rank", key_type(), spec().row_type, order)),
        range_(range) {
    schema_.has_namespace = true;
  }

 private:
  void DeclareRows(StateRegistry& state) override { lists_ = &state.AddListTable(schema_); }

  // State that stock Flink wrote may have rows beyond the end.
  uint32_t RankedCount(const KeyEntry* list) const {
    return static_cast<uint32_t>(std::min<int64_t>(lists_->Size(list), range_.end));
  }

  void Add(const Rows& rows) override {
    const auto lists = lists_->Probe(rows.keys, rows.windows, arena());
    for (size_t row = 0; row < lists.size(); ++row) {
      KeyEntry* list = lists[row];
      const std::string_view bytes = rows.bytes[row];
      const uint32_t size = RankedCount(list);
      if (size == 0) SetTimer(rows, row);
      const bool beats_last =
          size != 0 && order_.Compare(bytes.data(), lists_->At(list, size - 1).data()) < 0;
      if (!beats_last && size == range_.end) continue;
      lists_->Insert(
          list, beats_last ? SearchRanked(order_, bytes, *lists_, list, size - 1, 0) : size, bytes);
      while (lists_->Size(list) > range_.end) lists_->RemoveLast(list);
    }
  }

  void Close(const Firing& due) override {
    const auto lists = lists_->Find(due.keys, due.namespaces, arena());
    for (uint32_t i = 0; i < lists.size(); ++i) {
      if (!lists_->Has(lists[i])) continue;
      for (int64_t rank = std::max<int64_t>(range_.start, 1); rank <= RankedCount(lists[i]);
           ++rank) {
        Emit(RowKind::kInsert, lists_->At(lists[i], rank - 1), i, rank);
      }
      lists_->Clear(lists[i]);
    }
  }

  const SortOrder order_;
  TableSchema schema_;
  const RankRange range_;
  ListTable* lists_ = nullptr;
};

class WindowDeduplicate final : public WindowRanking {
 public:
  WindowDeduplicate(RankingSpec ranking, const Slicing& windows, int rowtime_field, bool keeps_last)
      : WindowRanking(std::move(ranking), windows),
        rowtime_(spec().row_type, rowtime_field),
        keeps_last_(keeps_last) {}

 private:
  void DeclareRows(StateRegistry& state) override {
    TableSchema schema = RowState("window_deduplicate");
    schema.has_namespace = true;
    kept_ = &state.AddValueTable(std::move(schema));
  }

  void Add(const Rows& rows) override {
    const auto entries = kept_->Probe(rows.keys, rows.windows, arena());
    for (size_t row = 0; row < entries.size(); ++row) {
      if (!kept_->Has(entries[row])) {
        SetTimer(rows, row);
      } else if ((rowtime_.Of(rows.bytes[row]) >= rowtime_.Of(kept_->ReadBlob(entries[row]))) !=
                 keeps_last_) {
        continue;
      }
      kept_->WriteBlob(entries[row], 0, rows.bytes[row]);
    }
  }

  void Close(const Firing& due) override {
    const auto entries = kept_->Find(due.keys, due.namespaces, arena());
    for (uint32_t i = 0; i < entries.size(); ++i) {
      if (!kept_->Has(entries[i])) continue;
      Emit(RowKind::kInsert, kept_->ReadBlob(entries[i]), i);
      kept_->Remove(entries[i]);
    }
  }

  const Rowtime rowtime_;
  const bool keeps_last_;
  ValueTable* kept_ = nullptr;
};

}  // namespace

std::unique_ptr<Operator> MakeWindowTopN(RankingSpec spec, const Slicing& windows,
                                         const std::vector<SortField>& order, RankRange range) {
  return std::make_unique<WindowTopN>(std::move(spec), windows, order, range);
}

std::unique_ptr<Operator> MakeWindowDeduplicate(RankingSpec spec, const Slicing& windows,
                                                int rowtime_field, bool keeps_last) {
  return std::make_unique<WindowDeduplicate>(std::move(spec), windows, rowtime_field, keeps_last);
}

}  // namespace millrace
