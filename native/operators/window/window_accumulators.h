// The accumulators of keys and windows, with their views. Flink counterpart: the state
// "window-aggs" and the handler that works on it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "core/pick.h"
#include "operators/aggregate/accumulator_table.h"
#include "operators/aggregate/accumulators.h"

namespace millrace {

class WindowAccumulators {
 public:
  WindowAccumulators(Accumulators accumulators, bool retracts)
      : accumulators_(std::move(accumulators)), retracts_(retracts) {}

  void Declare(StateRegistry& state, const Type& key);
  void Open(Host& host) { accumulators_.Open(host); }

  // Row `rows[i]` of the batch goes to place i.
  void Add(const Batch& batch, Selection rows, Places places, Arena& arena);
  // Merges each place of `from` into that of `to`, and clears it. Requires: no place repeats.
  void Move(Places from, Places to, Arena& arena);
  void Clear(Places places, Arena& arena);

  // Each of these two makes the groups that the others below work on. They live in `arena`.
  void Load(Places places, Arena& arena);
  void StartEmpty(uint32_t count, Arena& arena);
  // Place i is merged into group i, and stays as it is.
  void MergeIn(Places places, Arena& scratch);
  // Of all groups: Flink asks for an empty window's result too, and that may fail.
  std::span<Column> Results(Arena& arena);
  Selection NotEmpty(Arena& arena) const {
    return accumulators_.NotEmpty(AllRows(group_count_), arena);
  }

 private:
  void Load(std::span<KeyEntry* const> entries, Places places, Arena& arena);
  void Store(std::span<KeyEntry* const> entries, Arena& arena);

  Accumulators accumulators_;
  const bool retracts_;
  AccumulatorTable table_;
  uint32_t group_count_ = 0;
};

inline Places Pick(Places places, Selection positions, Arena& arena) {
  return {Pick(places.keys, positions, arena), Pick(places.namespaces, positions, arena)};
}

}  // namespace millrace
