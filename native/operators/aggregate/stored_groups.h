// The state of an aggregate under mini-batch, and its changelog: a bundle changes each group once.
// Flink counterparts: finishBundle of MiniBatchGroupAggFunction and
// MiniBatchGlobalGroupAggFunction. State: that of GroupAggregate, except that a group's number of
// rows may be negative.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "operators/aggregate/accumulator_table.h"
#include "operators/aggregate/group_aggregate.h"
#include "operators/aggregate/result_equaliser.h"

namespace millrace {

// Insertions with the fields of `key` and then those of `values`.
Batch KeyedRows(std::span<const Column> key, std::span<const Column> values, size_t size,
                Arena& arena);

class StoredGroups {
 public:
  // Both must outlive it.
  StoredGroups(const GroupAggregateOptions& options, Accumulators& accumulators);

  const Type& key_type() const { return key_type_; }
  void Declare(StateRegistry& state);

  // Starts the accumulators from the state, with a group for each of `keys`. Until Commit, the keys
  // must last, and `arena()` serves the work on the accumulators.
  void Load(std::span<const Key> keys);
  Arena& arena() { return arena_; }
  bool was_stored(uint32_t group) const { return stored_[group] != nullptr; }
  // Stores the groups in `kept`, which ascend, drops the others, and emits what has changed.
  void Commit(Selection kept, Output& out);

 private:
  // A binary row of results for each group.
  std::span<std::string_view> Results();
  void Emit(std::span<const RowKind> kinds, Selection groups, std::span<const char* const> results,
            Output& out);

  const GroupAggregateOptions& options_;
  Accumulators& accumulators_;
  const Type key_type_;
  const Type result_type_;
  Demand result_demand_ = Demand::Nullness();
  const ResultEqualiser equaliser_{result_type_};
  StateRegistry* state_ = nullptr;
  AccumulatorTable table_;

  std::span<const Key> keys_;
  std::span<KeyEntry*> entries_;
  std::span<const char*> stored_;
  std::span<std::string_view> results_before_;
  Arena arena_;
  Arena output_arena_;
};

}  // namespace millrace
