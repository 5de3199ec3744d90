// What a join is asked to do. Flink counterpart: JoinSpec.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/demand.h"
#include "operators/join/join_side.h"

namespace millrace {

// The inputs' numbers.
inline constexpr int kLeft = 0;
inline constexpr int kRight = 1;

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

}  // namespace millrace
