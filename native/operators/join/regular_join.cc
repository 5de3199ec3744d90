#include "operators/join/regular_join.h"

#include <array>
#include <utility>
#include <vector>

#include "core/row_codec.h"
#include "operators/join/join_results.h"
#include "operators/join/pair_condition.h"

namespace millrace {
namespace {

class StoringJoin final : public RegularJoin {
 public:
  StoringJoin(JoinSpec spec, std::optional<Evaluator> condition)
      : spec_(std::move(spec)),
        condition_(spec_, std::move(condition)),
        results_(spec_),
        pairs_(spec_.batch_size),
        paired_input_rows_(spec_.batch_size) {
    const JoinType type = spec_.type;
    spec_.sides[kLeft].counts_matches = type != JoinType::kInner && type != JoinType::kRight;
    spec_.sides[kRight].counts_matches = type == JoinType::kRight || type == JoinType::kFull;
    for (const int side : {kLeft, kRight}) key_types_[side] = spec_.KeyType(side);
  }

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    sides_[kLeft] = JoinSide::Declare(spec_.sides[kLeft], kLeft, state);
    sides_[kRight] = JoinSide::Declare(spec_.sides[kRight], kRight, state);
  }

  void Process(int input, const Batch& batch, Output& out) override {
    rows_arena_.Reset();
    Join(input, batch,
         EncodeRows(RowType(input), batch.fields(), batch.size, RowForm::kStored, rows_arena_),
         nullptr, out);
  }

  void Join(int input, const Batch& batch, std::span<const std::string_view> rows,
            const bool* replaces, Output& out) override {
    arena_.Reset();
    const auto key_columns = batch.Project(spec_.sides[input].key_fields, arena_);
    const auto keys = EncodeKeys(key_types_[input], key_columns, batch.size, arena_);
    Pass pass{.out = out,
              .batch = batch,
              .input = input,
              .other = 1 - input,
              .rows = rows,
              .replaces = replaces,
              .matches = Counts(input) ? arena_.AllocateZeroed<int32_t>(batch.size) : nullptr,
              .found = sides_[1 - input]->Find(keys, arena_)};

    for (const int position : spec_.null_filters) {
      const uint8_t* nulls = key_columns[position].nulls;
      for (uint32_t row = 0; nulls != nullptr && row < batch.size; ++row) {
        if (nulls[row] != 0) pass.found[row] = nullptr;
      }
    }
    for (JoinSide::Cursor cursor; cursor.input_row < batch.size;) {
      pairs_.size = 0;
      const bool must_shed = sides_[pass.other]->Pair(pass.found, cursor, pairs_);
      if (pairs_.size != 0) JoinPairs(pass);
      if (must_shed) Shed(pass);
    }
    SettleRowsBefore(batch.size, pass);
    results_.Flush(out);

    sides_[input]->Apply({batch, keys, pass.rows, pass.matches}, arena_);
    state_->EndBatch();
  }

 private:
  // The work on one input batch.
  struct Pass {
    Output& out;
    const Batch& batch;
    const int input;
    const int other;
    const std::span<const std::string_view> rows;
    const bool* const replaces;
    int32_t* const matches;            // Of each input row so far, if its side counts them.
    const std::span<KeyEntry*> found;  // What the other side holds for each input row.
    uint32_t settled = 0;              // The rows before this one have emitted all that they will.

    // The last match with a stored row whose matches are counted, and its number before that.
    const void* last_handle = nullptr;
    uint32_t last_row = 0;
    int32_t last_matches = 0;
  };

  const Type& RowType(int side) const { return spec_.sides[side].row_type; }
  bool Counts(int side) const { return spec_.sides[side].counts_matches; }

  void Shed(Pass& pass) {
    results_.Flush(pass.out);
    sides_[pass.other]->Shed();
    pass.last_handle = nullptr;
    pass.out.host().CheckCancelled();
  }

  void JoinPairs(Pass& pass) {
    const Evaluation evaluation = Evaluate(pass);
    if (spec_.type == JoinType::kInner) {
      for (const uint32_t pair : evaluation.rows) {
        const uint32_t row = pairs_.input_rows[pair];
        Add(pass.batch.kind(row), pass.rows[row].data(), pairs_.stored_rows[pair], pass);
      }
    } else {
      for (const uint32_t pair : evaluation.rows) JoinCountedPair(pair, pass);
    }
    if (!evaluation.failure) return;
    SettleRowsBefore(pairs_.input_rows[evaluation.end], pass);
    results_.Flush(pass.out);
    evaluation.RethrowFailure();
  }

  Evaluation Evaluate(const Pass& pass) {
    for (uint32_t i = 0; i < pairs_.size; ++i) {
      paired_input_rows_[i] = pass.rows[pairs_.input_rows[i]].data();
    }
    std::array<std::span<const char* const>, 2> rows;
    rows[pass.input] = {paired_input_rows_.data(), pairs_.size};
    rows[pass.other] = {pairs_.stored_rows.data(), pairs_.size};
    return condition_.Evaluate(rows[kLeft], rows[kRight], pass.out.host());
  }

  // A match in any join but an inner one.
  void JoinCountedPair(uint32_t pair, Pass& pass) {
    const uint32_t row = pairs_.input_rows[pair];
    const RowKind kind = pass.batch.kind(row);
    const bool adds = IsAccumulate(kind);
    const char* input_row = pass.rows[row].data();
    const char* stored_row = pairs_.stored_rows[pair];
    SettleRowsBefore(row, pass);
    const bool first_match = pass.matches != nullptr && pass.matches[row]++ == 0;
    // Whether the stored row gains its first match or loses its last.
    const bool flips = Counts(pass.other) && CountMatch(pair, adds, pass) == (adds ? 0 : 1) &&
                       (pass.replaces == nullptr || !pass.replaces[row]);

    if (spec_.type == JoinType::kSemi) {
      if (first_match || flips) Add(kind, input_row, stored_row, pass);
    } else if (spec_.type == JoinType::kAnti) {
      if (flips) Add(adds ? RowKind::kDelete : RowKind::kInsert, nullptr, stored_row, pass);
    } else if (adds) {
      if (flips) Add(RowKind::kDelete, nullptr, stored_row, pass);
      Add(RowKind::kInsert, input_row, stored_row, pass);
    } else {
      Add(Counts(pass.input) ? RowKind::kDelete : kind, input_row, stored_row, pass);
      if (flips) Add(RowKind::kInsert, nullptr, stored_row, pass);
    }
  }

  // Returns the stored row's number of matches before this input row. All its copies see the same.
  int32_t CountMatch(uint32_t pair, bool adds, Pass& pass) {
    void* handle = pairs_.handles[pair];
    if (handle != pass.last_handle || pairs_.input_rows[pair] != pass.last_row) {
      pass.last_handle = handle;
      pass.last_row = pairs_.input_rows[pair];
      pass.last_matches = sides_[pass.other]->Matches(handle);
      sides_[pass.other]->SetMatches(
          pass.found[pass.last_row], handle,
          static_cast<int32_t>(int64_t{pass.last_matches} + (adds ? 1 : -1)));
    }
    return pass.last_matches;
  }

  // Emits what is due for input rows that turned out to have no match.
  void SettleRowsBefore(uint32_t end, Pass& pass) {
    if (pass.matches == nullptr || spec_.type == JoinType::kSemi) return;
    for (; pass.settled < end; ++pass.settled) {
      if (pass.matches[pass.settled] != 0) continue;
      RowKind kind = pass.batch.kind(pass.settled);
      if (spec_.type != JoinType::kAnti) {
        kind = IsAccumulate(kind) ? RowKind::kInsert : RowKind::kDelete;
      }
      Add(kind, pass.rows[pass.settled].data(), nullptr, pass);
    }
  }

  void Add(RowKind kind, const char* input_row, const char* stored_row, const Pass& pass) {
    results_.Add(kind, pass.input, input_row, stored_row, pass.out);
  }

  JoinSpec spec_;
  PairCondition condition_;
  JoinResults results_;
  std::array<Type, 2> key_types_;

  StateRegistry* state_ = nullptr;
  std::array<std::unique_ptr<JoinSide>, 2> sides_;

  Arena rows_arena_;
  Arena arena_;
  Candidates pairs_;
  std::vector<const char*> paired_input_rows_;
};

}  // namespace

std::unique_ptr<RegularJoin> MakeRegularJoin(JoinSpec spec, std::optional<Evaluator> condition) {
  return std::make_unique<StoringJoin>(std::move(spec), std::move(condition));
}

}  // namespace millrace
