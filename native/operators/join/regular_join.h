// The join that keeps both inputs forever.
// Flink counterparts: StreamingJoinOperator and StreamingSemiAntiJoinOperator. We emit the same
// changes in the same order, but for the order among one row's matches, and no record timestamps.
// A batch never reads the side that it changes. So it is first paired with the other side, with the
// condition evaluated for many pairs at once, and then stored.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/demand.h"
#include "expr/evaluator.h"
#include "operators/join/join_side.h"
#include "operators/operator.h"

namespace millrace {

enum class JoinType : uint8_t { kInner, kLeft, kRight, kFull, kSemi, kAnti };

constexpr bool EmitsLeftRowsOnly(JoinType type) {
  return type == JoinType::kSemi || type == JoinType::kAnti;
}

struct JoinSpec {
  JoinType type = JoinType::kInner;
  std::array<JoinSideSpec, 2> sides = {};  // `counts_matches` follows from the type.
  // Positions in the join key where NULL matches nothing.
  std::vector<int> null_filters = {};
  Demand demand = Demand::Everything();
  uint32_t batch_size = 1024;
};

// `condition` is what must hold besides the equality of the keys.
std::unique_ptr<Operator> MakeRegularJoin(JoinSpec spec, std::optional<Evaluator> condition);

}  // namespace millrace
