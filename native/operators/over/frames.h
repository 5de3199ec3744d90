// The aggregates of an OVER window, for each key over the rows that are in its frame. An operator
// says row by row what enters and leaves the frames and what is emitted, and that is then done a
// batch at a time. Keys and rows must stay valid until Flush.
// State: key -> accumulator row, and the aggregates' views.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "expr/evaluator.h"
#include "operators/aggregate/accumulator_table.h"
#include "operators/aggregate/accumulators.h"
#include "operators/operator.h"
#include "operators/over/over_spec.h"
#include "operators/timed/record_timestamps.h"

namespace millrace {

// They take the input's fields, followed by the constants.
struct OverAggregates {
  const Column* Arguments(const Type& input, std::span<const char* const> rows,
                          const Demand& demand, Host& host, Arena& arena);

  Accumulators accumulators;
  Evaluator constants;
};

// Those of `rows` that `steps` names, each followed by its results.
Batch RowsWithResults(const OverSpec& spec, std::span<const char* const> rows,
                      std::span<const Column> results, Selection steps, Arena& arena);

class Frames {
 public:
  // `spec` must outlive it.
  Frames(const OverSpec& spec, OverAggregates aggregates);

  // The views have no TTL.
  void Declare(StateRegistry& state, const Type& key, int64_t ttl);

  void Open(Host& host) { accumulators_.Open(host); }

  void Enter(const Key& key, std::string_view row, Output& out) { Add(key, row.data(), 1, out); }
  void Leave(const Key& key, std::string_view row, Output& out) { Add(key, row.data(), -1, out); }
  // The row, which first enters the frame if so told, with the frame's results.
  void Emit(const Key& key, std::string_view row, bool enters, std::optional<int64_t> timestamp,
            Output& out);
  // Drops all that is stored for the key.
  void Forget(const Key& key, Output& out);

  void Flush(Output& out);

 private:
  void Add(const Key& key, const char* row, int8_t sign, Output& out);
  // Applies the steps, and emits their results. `last_steps` are those that forget a key.
  void Trace(Selection groups, Selection last_steps, Output& out);

  const OverSpec& spec_;
  OverAggregates aggregates_;
  Accumulators& accumulators_ = aggregates_.accumulators;
  const Demand argument_demand_;
  AccumulatorTable table_;
  Arena arena_;
  Arena trace_arena_;

  // The steps since the last flush. One without a row forgets its key.
  std::vector<Key> keys_;
  std::vector<const char*> rows_;
  std::vector<int8_t> signs_;
  std::vector<uint32_t> emitting_steps_;
  RecordTimestamps timestamps_;
};

}  // namespace millrace
