// Joins each left row with the version of its key's right row that held at the left row's time,
// once the watermark has passed that. Flink counterpart: TemporalRowTimeJoinOperator. As there, a
// NULL key is a key like any other.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "expr/evaluator.h"
#include "operators/join/join_spec.h"
#include "operators/operator.h"

namespace millrace {

struct TemporalJoinSpec {
  JoinSpec join;  // Inner or left.
  std::array<int, 2> rowtime_fields = {};
  int64_t retention = 0;  // As for IdleTimers.
};

// `condition` is what must hold besides the equality of the keys.
std::unique_ptr<Operator> MakeTemporalJoin(TemporalJoinSpec spec,
                                           std::optional<Evaluator> condition);

}  // namespace millrace
