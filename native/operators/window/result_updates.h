// Turns the results of windows that fire several times into a changelog.
// State: (key, window) -> the results and properties that were last emitted.
#pragma once

#include <cstdint>

#include "operators/aggregate/accumulator_set.h"
#include "operators/aggregate/result_equaliser.h"
#include "operators/operator.h"

namespace millrace {

class ResultUpdates {
 public:
  // `output` starts with the key's fields.
  ResultUpdates(StateRegistry& state, const Type& key, const Type& output);

  // `rows` has one for each window, which counts only if that is among the `not_empty`.
  // Requires: no window repeats.
  void Emit(Places windows, const Batch& rows, Selection not_empty, uint32_t batch_size,
            Arena& arena, Output& out);
  void Clear(Places windows, Arena& arena);

 private:
  const size_t key_size_;
  const Type value_type_;
  const ResultEqualiser equaliser_;
  ValueTable& table_;
};

}  // namespace millrace
