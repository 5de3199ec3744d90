// One aggregate function over the groups that a batch touches.
//
// Between batches an accumulator is a few fields of Flink's accumulator row. For a batch, the
// caller numbers the groups, loads their fields, applies the rows in one typed loop, and saves the
// fields again. Strings are never copied: they point into the loaded fields or into the input.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/column.h"
#include "core/type.h"
#include "functions/aggregate/data_view.h"

namespace millrace {

// How often each argument value occurs in each group: a MapView in Flink. Calls name a row of the
// input, and never an earlier row than the call before.
class ValueCounts {
 public:
  using Visitor = std::function<void(const Column& values, uint32_t size)>;
  using ChangeVisitor = std::function<void(const Column& values, const int64_t* counts_before,
                                           const int64_t* counts_after, uint32_t size)>;

  virtual ~ValueCounts() = default;

  // Changes the count of the row's value in the row's group, and returns the result.
  virtual int64_t Add(uint32_t row, int64_t amount) = 0;
  // Shows the values in the row's group whose count is not zero, some at a time, since they need
  // not fit in memory. A column is not empty, and it and its strings last as long as their visit.
  virtual void ForEach(uint32_t row, const Visitor& visit) = 0;
  // Only while rows are merged: adds the counts that the row brings to those of its group, and
  // shows its values as ForEach does.
  virtual void Merge(uint32_t row, const ChangeVisitor& visit) = 0;
  // A copy that lasts as long as the batch.
  virtual std::string_view Keep(std::string_view bytes) = 0;
};

struct AggregateInput {
  std::span<const uint32_t> groups;  // Of each row.
  // 1 to accumulate a row, -1 to retract it, 0 to skip it. Where the argument is NULL it is 0,
  // unless the function `takes_nulls`.
  const int8_t* signs = nullptr;
  Column argument;
  ValueCounts* counts = nullptr;  // For an aggregate with a view.
  const Column* more_arguments = nullptr;
  Selection last_rows = {};  // After each of these rows, its group's data views are cleared.
};

// The first row at which an aggregate fails as Flink's would.
struct AggregateFailure {
  uint32_t row = UINT32_MAX;
  std::exception_ptr error = nullptr;
};

// Asks for the result after every row. They come as one column: a result per row, and then
// each group's result before the input.
struct ResultTrace {
  const uint32_t* previous = nullptr;  // For each row, where its group's result before it is.
  // Unless nullptr, set to 1 for each row whose result Flink's equaliser tells from that one.
  uint8_t* changed = nullptr;
  // If set, the only rows whose results are read. A user's function is asked for no others.
  std::optional<Selection> wanted = std::nullopt;
  // If set, a kernel notes its failure here in place of throwing. Only the results before that row
  // are then valid, and no accumulator is.
  AggregateFailure* failure = nullptr;
};

class Aggregate {
 public:
  virtual ~Aggregate() = default;

  // One for each of AggregateFunction::data_views.
  virtual void SetViews(std::span<DataView* const> /*views*/) {}
  // Makes this many empty accumulators, which replace all others and live in `arena`.
  virtual void Start(uint32_t group_count, Arena& arena) = 0;
  // Row i of `fields` replaces, or is merged into, the accumulator of `groups[i]`.
  virtual void Load(const Column* fields, Selection groups) = 0;
  virtual void Merge(const Column* fields, Selection groups) = 0;
  virtual void MergeWithView(const Column* fields, Selection groups, ValueCounts& counts) = 0;
  virtual void Update(const AggregateInput& input) = 0;
  virtual Column UpdateAndTrace(const AggregateInput& input, ResultTrace trace, Arena& arena) = 0;
  // A row for each of `groups`.
  virtual void Save(Selection groups, Column* fields, Arena& arena) const = 0;
  virtual Column Results(Selection groups, Arena& arena) const = 0;
};

struct AggregateFunction {
  std::unique_ptr<Aggregate> aggregate;  // Or nullptr: there is no such function.
  std::vector<Type> fields;              // Of the accumulator.
  // Needs AggregateInput::counts, and merges with MergeWithView. Flink nests such a function's
  // fields in one structured field, followed by the view.
  bool has_view = false;
  bool reads_values = true;  // Otherwise only whether the argument is NULL.
  bool takes_nulls = false;
  bool counts_rows = false;  // It is COUNT(*).

  // Flink's names for the MapViews and ListViews that the function itself reads and writes. Their
  // placeholders are among `fields`.
  std::vector<std::string> data_views = {};
  bool is_stepwise = false;  // As in stepwise.h.
  bool can_merge = true;
  bool grows = false;  // A result may be as long as all of its group's values.
  // Flink compares such results by their elements, so their bytes do not tell whether they differ.
  bool gives_float_arrays = false;
};

struct AggregateSignature {
  std::string_view name;  // In SQL.
  std::vector<Type> arguments;
  bool retracting = false;
  bool distinct = false;
  bool ignores_nulls = false;
};

// By its name in SQL. `argument` is nullptr for COUNT(*). A MIN or MAX that is not `retracting`
// ignores retractions: the planner picks one where they cannot change the result.
AggregateFunction FindAggregate(std::string_view name, const Type* argument, bool retracting);
// The same for a call with any number of arguments.
AggregateFunction FindAggregate(const AggregateSignature& call);

}  // namespace millrace
