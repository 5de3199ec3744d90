// Joins rows with the same key whose times are close. An outer row without a match is padded when
// it expires. Flink counterparts: TimeIntervalJoin and its two subclasses. A key's stored rows are
// visited by ascending time, as on Flink's RocksDB backend.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "expr/evaluator.h"
#include "operators/join/join_spec.h"
#include "operators/operator.h"

namespace millrace {

struct IntervalJoinSpec {
  JoinSpec join;  // Its unique keys play no part.
  // Without them, a row's time is that of its arrival.
  std::optional<std::array<int, 2>> rowtime_fields = std::nullopt;
  // How much later than a row of each side its matches may be.
  std::array<int64_t, 2> reaches = {};
  int64_t clean_up_delay = 0;
};

// `condition` is what must hold besides the equality of the keys and the bounds on the times.
std::unique_ptr<Operator> MakeIntervalJoin(IntervalJoinSpec spec,
                                           std::optional<Evaluator> condition);

}  // namespace millrace
