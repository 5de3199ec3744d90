// The join that keeps both inputs forever.
// Flink counterparts: StreamingJoinOperator and StreamingSemiAntiJoinOperator. We emit the same
// changes in the same order, but for the order among one row's matches, and no record timestamps.
// A batch never reads the side that it changes. So it is first paired with the other side, with the
// condition evaluated for many pairs at once, and then stored.
#pragma once

#include <memory>
#include <optional>

#include "expr/evaluator.h"
#include "operators/join/join_spec.h"
#include "operators/operator.h"

namespace millrace {

// `condition` is what must hold besides the equality of the keys.
std::unique_ptr<Operator> MakeRegularJoin(JoinSpec spec, std::optional<Evaluator> condition);

}  // namespace millrace
