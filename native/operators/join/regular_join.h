// The join that keeps both inputs forever.
// Flink counterparts: StreamingJoinOperator and StreamingSemiAntiJoinOperator. We emit the same
// changes in the same order, but for the order among one row's matches, and no record timestamps.
// A batch never reads the side that it changes. So it is first paired with the other side, with the
// condition evaluated for many pairs at once, and then stored.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "expr/evaluator.h"
#include "operators/join/join_spec.h"
#include "operators/operator.h"

namespace millrace {

class RegularJoin : public Operator {
 public:
  // As Process, given the batch's `rows` in RowForm::kStored. It reads only the columns of the join
  // key and the unique key. Unless nullptr, `replaces` marks the retractions that the next row
  // takes the place of, and those rows: in between, the other side's rows are not padded.
  virtual void Join(int input, const Batch& batch, std::span<const std::string_view> rows,
                    const bool* replaces, Output& out) = 0;
};

// `condition` is what must hold besides the equality of the keys.
std::unique_ptr<RegularJoin> MakeRegularJoin(JoinSpec spec, std::optional<Evaluator> condition);

}  // namespace millrace
