// The join of rows with the same key and window, done once when the watermark closes the window.
// Flink counterparts: WindowJoinOperator and WindowJoinHelper. We emit the same rows in the same
// order for each key. Like Flink's, this operator forgets its watermark in a restore.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "expr/evaluator.h"
#include "functions/time/time_zone.h"
#include "operators/join/join_spec.h"
#include "operators/operator.h"

namespace millrace {

struct WindowJoinSpec {
  JoinSpec join;  // Its unique keys play no part.
  std::array<int, 2> window_end_fields = {};
  TimeZone zone;
  // The condition must see no pair that Flink's does not see, such as one after a semi join's
  // match.
  bool condition_has_effects = false;
};

// `condition` is what must hold besides the equality of the keys and the windows.
std::unique_ptr<Operator> MakeWindowJoin(WindowJoinSpec spec, std::optional<Evaluator> condition);

}  // namespace millrace
