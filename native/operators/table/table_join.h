// Joins each row with those that a table function gives for it.
// Flink counterparts: the operator of CorrelateCodeGenerator, LookupJoinRunner and
// LookupJoinWithCalcRunner. The function's rows are emitted as they come, so any number may.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "core/demand.h"
#include "core/type.h"
#include "expr/evaluator.h"
#include "operators/operator.h"
#include "operators/row_failures.h"
#include "operators/table/table_function.h"

namespace millrace {

struct TableJoinSpec {
  Type left;
  Type right;     // The function's rows, after `calc`.
  Demand demand;  // On the left fields and then the right ones.
  bool pads = false;
  bool is_lookup = false;
  uint32_t batch_size = 0;
  OnRowFailure on_failure = OnRowFailure::kFail;  // Of `call` and `function`.

  // Which rows the function is called for. Its arguments are their fields, and then these results.
  Evaluator call;
  std::unique_ptr<TableFunction> function = nullptr;
  std::optional<Evaluator> calc = std::nullopt;
  std::optional<Evaluator> condition = std::nullopt;  // On a left row and a right one.
};

// Calls the function and tests its rows. A subclass says what comes of them.
class TableJoin : public Operator, protected RowCollector {
 public:
  void Process(int input, const Batch& batch, Output& out) override;

 protected:
  struct Fetched {
    Batch rows;
    Selection causes;  // Rows of the input.
    Selection joined;  // Those of `rows` that meet the condition.
    // The columns of `rows` as joined rows show them.
    std::span<const Column> shown;
  };

  explicit TableJoin(TableJoinSpec spec) : spec_(std::move(spec)) {}

  // Returns those of the batch's rows `admitted` that the function is to see.
  virtual Selection Begin(const Batch& batch, Selection admitted) = 0;
  // Emits all that is due up to the last of these rows.
  virtual void Join(const Fetched& fetched) = 0;
  // The same for the input's rows before `end`, which have no more to come.
  virtual void Complete(uint32_t end) = 0;

  // Makes `batch` the input, with the function's rows coming from its rows `called`.
  void SetInput(const Batch& batch, Selection called, Output& out);
  // `kinds` may be nullptr, for those of the causes. Ends the life of all in `output_arena_`.
  void Emit(Selection causes, const RowKind* kinds, std::span<const Column> right);
  Host& host() const { return out_->host(); }

  TableJoinSpec spec_;
  Batch input_;
  Arena input_arena_;
  Arena fetched_arena_;
  Arena output_arena_;

 private:
  RowProgress CallFunction(const Batch& batch, Output& out);
  void Collect(const Batch& rows, Selection causes) override;
  Batch Pair(Selection causes, std::span<const Column> right, const Demand& demand,
             Arena& arena) const;
  std::span<const Column> Shown(const Batch& rows);

  Selection called_;
  Output* out_ = nullptr;
};

// Without state.
std::unique_ptr<Operator> MakeTableJoin(TableJoinSpec spec, bool may_collect_at_end);

}  // namespace millrace
