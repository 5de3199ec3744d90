// Joins each left row with its key's latest right row, as it arrives. Always an inner join, in
// which a NULL key is a key like any other. Flink counterpart: TemporalProcessTimeJoinOperator.
// State: key -> the latest right row, with its kind.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "expr/evaluator.h"
#include "operators/join/join_spec.h"
#include "operators/operator.h"

namespace millrace {

// `retention` is as for IdleTimers.
std::unique_ptr<Operator> MakeProctimeTemporalJoin(JoinSpec spec, int64_t retention,
                                                   std::optional<Evaluator> condition);

}  // namespace millrace
