#include "operators/join/window_join.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/errors.h"
#include "core/row_codec.h"
#include "operators/join/join_results.h"
#include "operators/join/pair_condition.h"
#include "operators/window/slicing.h"

namespace millrace {
namespace {

constexpr std::array<std::string_view, 2> kStateNames = {"left-records", "right-records"};
constexpr std::array<std::string_view, 2> kLateRowCounters = {"leftNumLateRecordsDropped",
                                                              "rightNumLateRecordsDropped"};

// Flink's nested loops over the rows of each key, run for many keys at once. The outer loop is over
// the left rows, except in a right join.
class NestedLoops {
 public:
  NestedLoops(const WindowJoinSpec& spec, std::optional<Evaluator> condition)
      : type_(spec.join.type),
        outer_side_(type_ == JoinType::kRight ? kRight : kLeft),
        round_size_(spec.join.batch_size),
        looks_ahead_(!spec.condition_has_effects),
        condition_(spec.join, std::move(condition)),
        results_(spec.join),
        pairs_(round_size_) {
    for (auto& rows : pair_rows_) rows.resize(round_size_);
  }

  // `lists` are one key's rows in `tables`.
  void AddKey(const std::array<ListTable*, 2>& tables, const std::array<KeyEntry*, 2>& lists,
              bool can_match) {
    const auto for_each_row = [&](int side, auto visit) {
      if (tables[side]->Has(lists[side])) tables[side]->ForEach(lists[side], visit);
    };
    can_match = can_match && tables[kLeft]->Has(lists[kLeft]) && tables[kRight]->Has(lists[kRight]);
    if (!can_match && !EmitsUnmatched()) return;

    const size_t begin = inner_rows_.size();
    if (can_match || type_ == JoinType::kFull) {
      for_each_row(1 - outer_side_,
                   [&](std::string_view row) { inner_rows_.push_back({row.data()}); });
    }
    size_t end = can_match ? inner_rows_.size() : begin;
    if (EmitsLeftRowsOnly(type_) && condition_.always_holds()) end = std::min(end, begin + 1);
    for_each_row(outer_side_, [&](std::string_view row) {
      outer_rows_.push_back({row.data(), begin, end});
    });
    if (type_ != JoinType::kFull) return;
    for (size_t inner = begin; inner < inner_rows_.size(); ++inner) {
      outer_rows_.push_back({nullptr, inner, inner});
    }
  }

  // Emits the results of the keys that were added, and forgets them.
  void Run(Output& out) {
    for (size_t outer = 0; outer < outer_rows_.size();) {
      const uint32_t size = FillRound(outer);
      if (size != 0) JoinRound(size, outer, out);
    }
    SettleRowsBefore(outer_rows_.size(), out);
    results_.Flush(out);
    outer_rows_.clear();
    inner_rows_.clear();
    settled_ = 0;
  }

 private:
  // Without a row, it is the turn of the full join's inner row `begin` to be padded.
  struct OuterRow {
    const char* row;
    size_t begin;  // Of the inner rows that it meets.
    size_t end;
    uint32_t met = 0;
    bool matched = false;
  };
  struct InnerRow {
    const char* row;
    bool matched = false;
  };
  struct Pair {
    size_t outer;
    size_t inner;
  };

  static constexpr size_t kFirstLookAhead = 16;

  bool EmitsUnmatched() const { return type_ != JoinType::kInner && type_ != JoinType::kSemi; }
  // A stored row keeps its kind, which shows where it is passed on whole.
  RowKind KindOfResult(const char* outer_row) const {
    return EmitsLeftRowsOnly(type_) ? static_cast<RowKind>(outer_row[0]) : RowKind::kInsert;
  }

  // How many more inner rows `row` meets in this round, at most. Where its first match ends its
  // loop, the pairs after that are wasted, so they are kept about as few as those before it.
  size_t Stride(const OuterRow& row) const {
    if (!EmitsLeftRowsOnly(type_)) return round_size_;
    return looks_ahead_ ? std::max<size_t>(kFirstLookAhead, row.met) : 1;
  }

  // Returns the number of pairs, and moves `outer` to the first row that has more.
  uint32_t FillRound(size_t& outer) {
    uint32_t size = 0;
    for (; outer < outer_rows_.size(); ++outer) {
      OuterRow& row = outer_rows_[outer];
      if (row.matched && EmitsLeftRowsOnly(type_)) continue;
      const size_t first = row.begin + row.met;
      const size_t end = std::min({row.end, first + Stride(row), first + (round_size_ - size)});
      for (size_t inner = first; inner < end; ++inner, ++size) {
        pairs_[size] = {outer, inner};
        pair_rows_[outer_side_][size] = row.row;
        pair_rows_[1 - outer_side_][size] = inner_rows_[inner].row;
      }
      row.met += static_cast<uint32_t>(end - first);
      if (end != row.end) break;
    }
    return size;
  }

  void JoinRound(uint32_t size, size_t& next_outer, Output& out) {
    const Evaluation evaluation = condition_.Evaluate(
        {pair_rows_[kLeft].data(), size}, {pair_rows_[kRight].data(), size}, out.host());
    for (const uint32_t pair : evaluation.rows) JoinPair(pairs_[pair], out);
    if (!evaluation.failure) return;

    const size_t failed = pairs_[evaluation.end].outer;
    if (EmitsLeftRowsOnly(type_) && outer_rows_[failed].matched) {
      // Flink never comes to that pair. The later rows start over.
      for (uint32_t i = evaluation.end; i < size; ++i) outer_rows_[pairs_[i].outer].met = 0;
      next_outer = failed + 1;
      return;
    }
    SettleRowsBefore(failed, out);
    results_.Flush(out);
    evaluation.RethrowFailure();
  }

  void JoinPair(const Pair& pair, Output& out) {
    SettleRowsBefore(pair.outer, out);
    OuterRow& outer = outer_rows_[pair.outer];
    InnerRow& inner = inner_rows_[pair.inner];
    if (type_ == JoinType::kSemi ? !outer.matched : type_ != JoinType::kAnti) {
      results_.Add(KindOfResult(outer.row), outer_side_, outer.row, inner.row, out);
    }
    outer.matched = inner.matched = true;
  }

  // Emits the rows that turned out to have no match.
  void SettleRowsBefore(size_t end, Output& out) {
    if (!EmitsUnmatched()) return;
    for (; settled_ < end; ++settled_) {
      const OuterRow& outer = outer_rows_[settled_];
      if (outer.row == nullptr) {
        const InnerRow& inner = inner_rows_[outer.begin];
        if (!inner.matched) results_.Add(RowKind::kInsert, kRight, inner.row, nullptr, out);
      } else if (!outer.matched) {
        results_.Add(KindOfResult(outer.row), outer_side_, outer.row, nullptr, out);
      }
    }
  }

  const JoinType type_;
  const int outer_side_;
  const uint32_t round_size_;
  const bool looks_ahead_;
  PairCondition condition_;
  JoinResults results_;

  std::vector<OuterRow> outer_rows_;
  std::vector<InnerRow> inner_rows_;
  size_t settled_ = 0;
  std::vector<Pair> pairs_;
  std::array<std::vector<const char*>, 2> pair_rows_;
};

class WindowJoin final : public Operator {
 public:
  WindowJoin(WindowJoinSpec spec, std::optional<Evaluator> condition)
      : spec_(std::move(spec)), windows_{.zone = spec_.zone}, loops_(spec_, std::move(condition)) {
    for (const int side : {kLeft, kRight}) key_types_[side] = spec_.join.KeyType(side);
  }

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    for (const int side : {kLeft, kRight}) {
      tables_[side] =
          &state.AddListTable({.name = std::string(kStateNames[side]),
                               .kind = FlinkStateKind::kList,
                               .key = key_types_[side],
                               .has_namespace = true,
                               .value = Side(side).row_type,
                               .encoding = "rows with kinds",
                               .mirror = {.value = Serializer::Row(Side(side).row_type, side)}});
    }
    timers_ = &state.AddTimers("window-timers", TimeDomain::kEventTime, key_types_[kLeft], true);
  }

  void Open(Output& out) override {
    for (const std::string_view counter : kLateRowCounters) out.host().Count(counter, 0);
  }

  void Process(int input, const Batch& batch, Output& out) override {
    arena_.Reset();
    const Column& ends = batch.columns[spec_.window_end_fields[input]];
    const int64_t watermark = out.host().CurrentWatermark();
    auto* windows = arena_.Allocate<int64_t>(batch.size);
    auto* kept = arena_.Allocate<uint32_t>(batch.size);
    uint32_t count = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      // Flink does not check for NULL, and a binary row has 0 there.
      windows[count] = ends.IsNull(row) ? 0 : ends.data<int64_t>()[row];
      if (windows_.HasFired(windows[count], watermark)) continue;
      if (!IsAccumulate(batch.kind(row))) {
        throw UserError("java.lang.UnsupportedOperationException",
                        "A window join cannot take a retraction.");
      }
      kept[count++] = row;
    }
    if (count == batch.size) return Add(input, batch, {windows, count});
    out.host().Count(kLateRowCounters[input], batch.size - count);
    if (count != 0) Add(input, batch.Gather({kept, count}, arena_), {windows, count});
  }

  void AdvanceWatermark(int64_t time, Output& out) override {
    while (true) {
      arena_.Reset();
      const DueTimers due = timers_->PopDue(time, spec_.join.batch_size, arena_);
      if (due.keys.empty()) break;
      Fire(due, out);
    }
    out.EmitWatermark(time);
  }

 private:
  const JoinSideSpec& Side(int side) const { return spec_.join.sides[side]; }

  void Add(int input, const Batch& batch, std::span<const int64_t> windows) {
    const auto keys = spec_.join.KeysOf(input, key_types_[input], batch, arena_);
    const auto rows =
        EncodeRows(Side(input).row_type, batch.fields(), batch.size, RowForm::kStored, arena_);
    ListTable& table = *tables_[input];
    const auto lists = table.ProbeToAppend(keys, windows, arena_);
    for (uint32_t row = 0; row < batch.size; ++row) {
      const uint32_t size = table.Size(lists[row]);
      if (size == 0) timers_->Register(keys[row], windows[row], windows_.FiringTime(windows[row]));
      // The bytes are in our arena, and a binary row's first is its kind.
      *const_cast<char*>(rows[row].data()) = static_cast<char>(batch.kind(row));
      table.Insert(lists[row], size, rows[row]);
    }
    state_->EndBatch();
  }

  void Fire(const DueTimers& due, Output& out) {
    const std::array lists = {tables_[kLeft]->Find(due.keys, due.namespaces, arena_),
                              tables_[kRight]->Find(due.keys, due.namespaces, arena_)};
    for (size_t i = 0; i < due.keys.size(); ++i) {
      loops_.AddKey(tables_, {lists[kLeft][i], lists[kRight][i]},
                    !spec_.join.IsFiltered(due.keys[i]));
    }
    loops_.Run(out);
    for (const int side : {kLeft, kRight}) {
      for (KeyEntry* list : lists[side]) {
        if (tables_[side]->Has(list)) tables_[side]->Clear(list);
      }
    }
    state_->EndBatch();
  }

  const WindowJoinSpec spec_;
  const Slicing windows_;  // Only says when a window fires.
  std::array<Type, 2> key_types_;
  NestedLoops loops_;

  StateRegistry* state_ = nullptr;
  std::array<ListTable*, 2> tables_ = {};
  TimerTable* timers_ = nullptr;
  Arena arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeWindowJoin(WindowJoinSpec spec, std::optional<Evaluator> condition) {
  return std::make_unique<WindowJoin>(std::move(spec), std::move(condition));
}

}  // namespace millrace
