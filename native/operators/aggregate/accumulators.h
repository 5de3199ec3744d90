// All aggregates of one node, over the groups of the batch at hand.
// Flink counterpart: the generated AggsHandleFunction.
//
// An accumulator has three forms between batches.
//   stored   Flink's row in state. Its views (DISTINCT, retracting MIN and MAX, a user's) are
//            tables of their own.
//   held     In an operator's buffer, with its views in memory, until ReleaseHeld. Only this class
//            reads such a row.
//   partial  The columns that a local phase emits, with the views serialized inside as Flink's are.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/demand.h"
#include "operators/aggregate/accumulator_set.h"
#include "operators/aggregate/opaque_states.h"

namespace millrace {

struct AggregateCall {
  AggregateFunction function = {};
  int argument = -1;  // Fields of the input, or -1.
  int filter = -1;
  bool distinct = false;
  std::vector<int> more_arguments = {};
};

struct AccumulatorLayout {
  Type row = Type::Row({});  // Of the stored form.
  size_t result_count = 0;
  // The field that counts rows where a group can become empty: over retractions, and in hopping
  // windows.
  std::optional<size_t> row_count_field = std::nullopt;
  Demand input_demand = Demand::Nullness();
  bool has_views = false;
  bool always_changes = false;
  bool is_in_jvm = false;
  // If set, the state that holds the stored rows as Flink serializes them.
  std::optional<OpaqueStateSpec> serialized_rows = std::nullopt;
};

class Accumulators {
 public:
  Accumulators(AccumulatorLayout layout, std::unique_ptr<AccumulatorSet> set);
  // With kernels.
  Accumulators(const Type& input, std::vector<AggregateCall> calls, bool count_rows);

  const Type& row_type() const { return layout_.row; }
  size_t result_count() const { return layout_.result_count; }
  bool has_views() const { return layout_.has_views; }
  bool is_in_jvm() const { return layout_.is_in_jvm; }
  const std::optional<OpaqueStateSpec>& serialized_rows() const { return layout_.serialized_rows; }
  // Whether every row that is not skipped changes a result.
  bool always_changes() const { return layout_.always_changes; }
  Demand InputDemand() const { return layout_.input_demand; }

  // Not needed where no group is ever stored.
  void DeclareViews(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl = 0) {
    set_->DeclareViews(state, key, has_namespace, ttl);
  }
  // Requires: called before any of the following. `host` must outlive their use.
  void Open(Host& host) { set_->Open(host); }

  // Makes empty accumulators, which replace all others: so many held ones, or a stored one for
  // each place. They, and the columns that come from them, live in `arena` and point into the rows,
  // columns and keys that were passed in.
  void Start(uint32_t group_count, Arena& arena) { set_->Start(group_count, nullptr, arena); }
  void Start(Places places, Arena& arena) {
    set_->Start(static_cast<uint32_t>(places.keys.size()), &places, arena);
  }
  // `rows[i]` is for group i, in the groups' form, or is nullptr.
  void Load(std::span<const char* const> rows, Arena& scratch);

  // The held `rows[i]`, unless it is nullptr, is merged into group i.
  void Merge(std::span<const char* const> rows, Arena& scratch);
  // The same for stored rows, whose views are at `places` and stay there.
  void MergeStored(std::span<const char* const> rows, Places places, Arena& scratch);
  // The general form of those two.
  void Merge(const Merging& merging, Arena& scratch) { set_->Merge(merging, scratch); }
  // Row i of `fields`, the columns of partial rows, is merged into `groups[i]`.
  void Merge(const Column* fields, Selection groups) { set_->MergePartials(fields, groups); }

  void Update(const GroupedRows& rows, Arena& arena) { set_->Update(rows, nullptr, arena); }
  // The same, and returns a column per result as Aggregate::UpdateAndTrace does.
  std::span<Column> UpdateAndTrace(const GroupedRows& rows, ResultTrace trace, Arena& arena) {
    return set_->Update(rows, &trace, arena);
  }
  // How many rows the next trace should have at most, where results can be long.
  size_t most_traced_rows() const { return set_->most_traced_rows(); }

  // Rows in the groups' form. Held groups that are not encoded end at the next Start.
  std::span<std::string_view> Encode(Selection groups, Arena& arena) const {
    return set_->Encode(groups, arena);
  }
  // Fills `result_count` columns. Requires: the groups' views were not cleared.
  void Results(Selection groups, Column* results, Arena& arena) const {
    set_->Results(groups, results, arena);
  }
  // For each group of the last Results, 1 if Flink's equaliser tells its result from the one
  // before. Or nullptr, where the values tell: equal ones have equal bytes, but for a result's
  // float.
  const int64_t* ResultChanges() const { return set_->ResultChanges(); }
  // Those of `groups` whose row count is not zero; all if rows are not counted.
  Selection NotEmpty(Selection groups, Arena& arena) const;
  // Of a stored row. Requires: rows are counted.
  int64_t RowCount(const char* row) const;

  // The partial form of held rows.
  std::span<Column> Partials(std::span<const char* const> held, Arena& arena) {
    return set_->Partials(held, arena);
  }
  // What an incremental phase emits for groups that took Merging::Kind::kIncrement: their partial
  // form without the DISTINCT views.
  std::span<Column> Increments(Selection groups, Arena& arena) {
    return set_->Increments(groups, arena);
  }

  void ClearViews(std::span<const Key> keys, std::span<const int64_t> namespaces, Arena& arena) {
    set_->ClearViews({keys, namespaces}, arena);
  }
  // About what the held accumulators take besides their rows.
  size_t held_bytes() const { return set_->held_bytes(); }
  // Ends the life of all held rows and groups.
  void ReleaseHeld() { set_->ReleaseHeld(); }

 private:
  AccumulatorLayout layout_;
  std::unique_ptr<AccumulatorSet> set_;
};

}  // namespace millrace
