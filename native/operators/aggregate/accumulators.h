// All aggregates of one node, over the groups of the batch at hand.
// Flink counterparts: AggregateInfoList, which lays out the accumulator row, and the generated
// AggsHandleFunction. The row has each call's fields in order, then those of a COUNT(*) if one is
// needed and none is called, then a placeholder for each field that is read with DISTINCT.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/demand.h"
#include "functions/aggregate/aggregate.h"
#include "operators/aggregate/grouped_rows.h"
#include "operators/aggregate/value_view.h"
#include "state/state_registry.h"

namespace millrace {

struct AggregateCall {
  AggregateFunction function = {};
  int argument = -1;  // Fields of the input, or -1.
  int filter = -1;
  bool distinct = false;
};

class Accumulators {
 public:
  // Rows are counted where a group can become empty: over retractions, and in hopping windows.
  Accumulators(const Type& input, std::vector<AggregateCall> calls, bool count_rows);

  const Type& row_type() const { return row_type_; }
  size_t result_count() const { return result_count_; }
  // Views hold part of the state outside the row. Such accumulators cannot be merged.
  bool has_views() const { return !views_.empty(); }
  // Whether every row that is not skipped changes a result.
  bool always_changes() const { return counter_.has_value() && *counter_ < result_count_; }
  Demand InputDemand() const;

  void DeclareViews(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl = 0);

  // Makes this many empty accumulators, which replace all others. They, and the columns that come
  // from them, live in `arena` and point into the rows and columns that were passed in.
  void Start(uint32_t group_count, Arena& arena);
  // `rows[i]` is an accumulator row for group i, or nullptr.
  void Load(std::span<const char* const> rows, Arena& scratch);
  void Merge(std::span<const char* const> rows, Arena& scratch);
  // Row i of `fields`, the columns of accumulator rows, is merged into `groups[i]`.
  void Merge(const Column* fields, Selection groups);

  void Update(const GroupedRows& rows, Arena& arena);
  // The same, and returns a column per result as Aggregate::UpdateAndTrace does.
  std::span<Column> UpdateAndTrace(const GroupedRows& rows, ResultTrace trace, Arena& arena);

  std::span<std::string_view> Encode(Selection groups, Arena& arena) const;
  // Fills `result_count` columns.
  void Results(Selection groups, Column* results, Arena& arena) const;
  // Those of `groups` whose row count is not zero; all if rows are not counted.
  Selection NotEmpty(Selection groups, Arena& arena) const;
  // Of an accumulator row. Requires: rows are counted.
  int64_t RowCount(const char* row) const;

  void ClearViews(std::span<const Key> keys, std::span<const int64_t> namespaces, Arena& arena);

 private:
  struct Slot {
    AggregateCall call;
    size_t first_field = 0;
    ValueView* counts = nullptr;
  };
  struct DistinctField {
    int field;
    std::vector<uint32_t> slots;
    ValueView* view = nullptr;
  };

  void AddSlot(const Type& input, AggregateCall call);
  ValueView* AddView(ValueView::Options options);
  // Begins the views, and gives each slot its input.
  std::span<AggregateInput> Prepare(const GroupedRows& rows, Arena& arena);
  void Absorb(std::span<const char* const> rows, void (Aggregate::*how)(const Column*, Selection),
              Arena& scratch);

  std::vector<Slot> slots_;
  std::vector<DistinctField> distinct_fields_;
  std::vector<std::unique_ptr<ValueView>> views_;
  Type row_type_ = Type::Row({});
  size_t result_count_;
  bool count_rows_;
  std::optional<size_t> counter_;  // The slot of the last plain COUNT(*).
};

}  // namespace millrace
