// What Accumulators leaves to kernels or to the JVM. accumulators.h has the contracts.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "functions/aggregate/aggregate.h"
#include "operators/aggregate/grouped_rows.h"
#include "state/state_registry.h"

namespace millrace {

// Where the views of some groups are in state. There are no namespaces outside windows.
struct Places {
  std::span<const Key> keys;
  std::span<const int64_t> namespaces = {};
};

// Accumulator rows that are merged into groups. No row is nullptr.
struct Merging {
  enum class Kind : uint8_t {
    kHeld,
    kStored,     // Their views are at `places`.
    kIncrement,  // They are held, and their DISTINCT views are merged into those at `places`.
  };

  Kind kind;
  std::span<const char* const> rows;
  Selection groups;  // Of each row, as are the places.
  Places places = {};
};

class AccumulatorSet {
 public:
  virtual ~AccumulatorSet() = default;

  virtual void DeclareViews(StateRegistry& state, const Type& key, bool has_namespace,
                            int64_t ttl) = 0;
  virtual void Open(Host& /*host*/) {}

  // Without `places`, the groups are held.
  virtual void Start(uint32_t group_count, const Places* places, Arena& arena) = 0;
  // `rows[i]` is of `groups[i]`, and is not nullptr.
  virtual void Load(std::span<const char* const> rows, Selection groups, Arena& scratch) = 0;
  virtual void Merge(const Merging& merging, Arena& scratch) = 0;
  virtual void MergePartials(const Column* fields, Selection groups) = 0;
  // Without a trace, it returns nothing.
  virtual std::span<Column> Update(const GroupedRows& rows, const ResultTrace* trace,
                                   Arena& arena) = 0;
  virtual size_t most_traced_rows() const { return kMaxBatchRows; }

  virtual std::span<std::string_view> Encode(Selection groups, Arena& arena) = 0;
  virtual void Results(Selection groups, Column* results, Arena& arena) = 0;
  virtual const int64_t* ResultChanges() const { return nullptr; }
  virtual const int64_t* RowCounts(Selection groups, Arena& arena) = 0;
  virtual std::span<Column> Partials(std::span<const char* const> held, Arena& arena) = 0;
  virtual std::span<Column> Increments(Selection groups, Arena& arena) = 0;

  virtual void ClearViews(Places places, Arena& arena) = 0;
  virtual size_t held_bytes() const = 0;
  virtual void ReleaseHeld() = 0;
};

}  // namespace millrace
