// A chain of inner and left joins that stores only its inputs, and no intermediate results.
// Flink counterpart: StreamingMultiJoinOperator. We emit the same changes, and one row's matches
// in an order of our own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "expr/evaluator.h"
#include "operators/join/join_side.h"
#include "operators/operator.h"

namespace millrace {

// An input, and how it is joined to the row of all fields of the inputs before it.
struct MultiJoinInput {
  JoinSideSpec side;
  std::vector<int> common_key;
  std::vector<int> earlier_key = {};  // The fields of that row that equal the side's key.
  bool is_left_join = false;
  // Over that row's fields and this input's. It includes the equality of the keys.
  std::optional<Evaluator> condition = std::nullopt;
};

std::unique_ptr<Operator> MakeMultiJoin(std::vector<MultiJoinInput> inputs, const Demand& demand,
                                        uint32_t batch_size);

}  // namespace millrace
