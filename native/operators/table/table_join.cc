#include "operators/table/table_join.h"

#include <algorithm>
#include <exception>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "core/errors.h"
#include "core/row_codec.h"
#include "expr/not_null.h"

namespace millrace {
namespace {

Selection Compose(Selection outer, Selection inner, Arena& arena) {
  auto* rows = arena.Allocate<uint32_t>(inner.size());
  std::ranges::transform(inner, rows, [&](uint32_t at) { return outer[at]; });
  return {rows, inner.size()};
}

bool IsWhole(Selection rows, uint32_t size) { return std::ranges::equal(rows, AllRows(size)); }

// Makes the rows that `pads` marks NULL, in columns that were gathered for this.
void Pad(std::span<Column> columns, std::span<const uint8_t> pads, Arena& arena) {
  for (Column& column : columns) {
    if (column.is_absent()) continue;
    auto* nulls = arena.Allocate<uint8_t>(pads.size());
    for (uint32_t row = 0; row < pads.size(); ++row) {
      nulls[row] = column.IsNull(row) ? 1 : pads[row];
    }
    column.nulls = nulls;
    Pad(column.children(), pads, arena);
  }
}

class StatelessTableJoin final : public TableJoin {
 public:
  StatelessTableJoin(TableJoinSpec spec, bool may_collect_at_end)
      : TableJoin(std::move(spec)),
        may_collect_at_end_(may_collect_at_end),
        causes_(spec_.batch_size),
        matches_(spec_.batch_size),
        pads_(spec_.batch_size) {}

  void Process(int input, const Batch& batch, Output& out) override {
    TableJoin::Process(input, batch, out);
    if (!may_collect_at_end_) return;
    const Batch last = batch.Slice(batch.size - 1, 1, input_arena_);
    last_row_ = EncodeRows(spec_.left, last.fields(), 1, RowForm::kStored, input_arena_)[0];
    last_kind_ = last.kind(0);
  }

  void Finish(Output& out) override {
    if (!may_collect_at_end_) return;
    input_arena_.Reset();
    const char* row = last_row_.empty() ? nullptr : last_row_.data();
    Batch last =
        Batch::Of(DecodeRows(spec_.left, {&row, 1}, Demand::Everything(), input_arena_), 1);
    last.kinds = &last_kind_;
    SetInput(last, AllRows(1), out);
    lacks_input_ = row == nullptr;
    unpadded_ = 1;
    spec_.function->Finish(out.host(), *this);
  }

 private:
  Selection Begin(const Batch& /*batch*/, Selection admitted) override {
    unpadded_ = 0;
    return admitted;
  }

  void Join(const Fetched& fetched) override {
    if (fetched.joined.empty()) return;
    if (lacks_input_) {
      throw UserError("java.lang.NullPointerException",
                      "A table function collected a row at the end of an empty input.");
    }
    const Batch right = Batch::Of(fetched.shown, fetched.rows.size);
    for (const uint32_t match : fetched.joined) {
      const uint32_t cause = fetched.causes[match];
      PadBefore(cause, right);
      Add(cause, match, false, right);
      unpadded_ = cause + 1;
    }
    Flush(right);
  }

  void Complete(uint32_t end) override {
    if (!spec_.pads) return;
    const Batch nulls = Batch::Of(Column::Absent(spec_.right, input_arena_).children(), 1);
    PadBefore(end, nulls);
    Flush(nulls);
  }

  void PadBefore(uint32_t end, const Batch& right) {
    for (; spec_.pads && unpadded_ < end; ++unpadded_) Add(unpadded_, 0, true, right);
  }

  void Add(uint32_t cause, uint32_t match, bool is_pad, const Batch& right) {
    causes_[size_] = cause;
    matches_[size_] = match;
    pads_[size_] = is_pad ? 1 : 0;
    if (++size_ == spec_.batch_size) Flush(right);
  }

  void Flush(const Batch& right) {
    const uint32_t size = std::exchange(size_, 0);
    if (size == 0) return;
    const Selection matches(matches_.data(), size);
    const bool has_pads = NullsIfAny(pads_.data(), size) != nullptr;
    columns_.assign(right.fields().begin(), right.fields().end());
    if (has_pads || !IsWhole(matches, size)) {
      for (Column& column : columns_) column = column.Gather(matches, output_arena_);
    }
    if (has_pads) Pad(columns_, {pads_.data(), size}, output_arena_);
    Emit({causes_.data(), size}, nullptr, columns_);
  }

  const bool may_collect_at_end_;
  std::string last_row_;
  RowKind last_kind_ = RowKind::kInsert;
  bool lacks_input_ = false;

  uint32_t unpadded_ = 0;  // The first row of the input that has given no row yet.
  // The rows that are yet to be emitted.
  uint32_t size_ = 0;
  std::vector<uint32_t> causes_;
  std::vector<uint32_t> matches_;
  std::vector<uint8_t> pads_;
  std::vector<Column> columns_;
};

}  // namespace

void TableJoin::Process(int /*input*/, const Batch& batch, Output& out) {
  ProcessAllRows(batch, spec_.on_failure, out.host(), input_arena_,
                 [&](const Batch& rows) { return CallFunction(rows, out); });
}

RowProgress TableJoin::CallFunction(const Batch& batch, Output& out) {
  const Evaluation call = spec_.call.Evaluate(batch, out.host(), input_arena_);
  SetInput(batch, Begin(batch, call.rows), out);
  if (!called_.empty()) {
    const Batch called = called_.size() == batch.size ? batch : batch.Gather(called_, input_arena_);
    const std::span arguments(
        input_arena_.Allocate<Column>(batch.column_count + call.columns.size()),
        batch.column_count + call.columns.size());
    std::ranges::uninitialized_copy(called.fields(), arguments);
    std::ranges::uninitialized_copy(call.columns, arguments.subspan(batch.column_count));
    const auto progress =
        spec_.function->Apply(Batch::Of(arguments, called.size), out.host(), *this);
    if (progress.failure) {
      Complete(called_[progress.end]);
      return {called_[progress.end], progress.failure};
    }
  }
  Complete(call.end);
  return {call.end, call.failure};
}

void TableJoin::SetInput(const Batch& batch, Selection called, Output& out) {
  input_ = batch;
  called_ = called;
  out_ = &out;
}

void TableJoin::Collect(const Batch& rows, Selection causes) {
  host().CheckCancelled();
  if (rows.size == 0) return;
  fetched_arena_.Reset();
  Fetched fetched{rows, Compose(called_, causes, fetched_arena_), {}, {}};
  std::exception_ptr failure;
  uint32_t failed_cause = 0;
  // Each step sees only the rows before an earlier step's failure, so its own comes first.
  const auto evaluate = [&](Evaluator& step, const Batch& batch) {
    Evaluation result = step.Evaluate(batch, host(), fetched_arena_);
    if (result.failure) {
      failure = result.failure;
      failed_cause = fetched.causes[result.end];
    }
    return result;
  };
  if (spec_.calc) {
    const Evaluation kept = evaluate(*spec_.calc, rows);
    fetched.rows = Batch::Of(kept.columns, static_cast<uint32_t>(kept.rows.size()));
    fetched.causes = Compose(fetched.causes, kept.rows, fetched_arena_);
  }
  if (fetched.rows.size != 0) {
    fetched.joined = AllRows(fetched.rows.size);
    if (spec_.condition) {
      const Evaluation met =
          evaluate(*spec_.condition, Pair(fetched.causes, fetched.rows.fields(),
                                          spec_.condition->input_demand(), fetched_arena_));
      fetched.joined = met.rows;
      fetched.rows.size = met.end;
    }
    fetched.shown = Shown(fetched.rows);
    Join(fetched);
  }
  if (failure) {
    Complete(failed_cause);
    std::rethrow_exception(failure);
  }
}

// Flink's lookup join copies the right fields with generated code.
std::span<const Column> TableJoin::Shown(const Batch& rows) {
  if (!spec_.is_lookup) return rows.fields();
  auto* shown = fetched_arena_.Allocate<Column>(rows.column_count);
  for (uint32_t i = 0; i < rows.column_count; ++i) {
    new (&shown[i])
        Column(AsWritten(rows.columns[i], spec_.right.children[i], rows.size, fetched_arena_));
  }
  return {shown, rows.column_count};
}

Batch TableJoin::Pair(Selection causes, std::span<const Column> right, const Demand& demand,
                      Arena& arena) const {
  const size_t left_count = input_.column_count;
  const bool is_whole = IsWhole(causes, input_.size);
  const std::span columns(arena.Allocate<Column>(left_count + right.size()),
                          left_count + right.size());
  for (size_t i = 0; i < left_count; ++i) {
    const Column& left = input_.columns[i];
    new (&columns[i])
        Column(demand.field(i).is_nothing() ? Column::Absent(spec_.left.children[i], arena)
                                            : (is_whole ? left : left.Gather(causes, arena)));
  }
  std::ranges::uninitialized_copy(right, columns.subspan(left_count));
  return Batch::Of(columns, static_cast<uint32_t>(causes.size()));
}

void TableJoin::Emit(Selection causes, const RowKind* kinds, std::span<const Column> right) {
  Batch output = Pair(causes, right, spec_.demand, output_arena_);
  output.kinds = kinds != nullptr ? kinds : GatherKinds(input_, causes, output_arena_);
  if (spec_.is_lookup) output.timestamps = GatherTimestamps(input_, causes, output_arena_);
  out_->Emit(output);
  output_arena_.Reset();
}

std::unique_ptr<Operator> MakeTableJoin(TableJoinSpec spec, bool may_collect_at_end) {
  return std::make_unique<StatelessTableJoin>(std::move(spec), may_collect_at_end);
}

}  // namespace millrace
