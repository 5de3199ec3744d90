// What a join is asked to do. Flink counterpart: JoinSpec.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/demand.h"
#include "core/row_codec.h"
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
  // Whether a NULL in the key keeps its rows from matching.
  bool IsFiltered(const Key& key) const {
    return std::ranges::any_of(null_filters,
                               [&](int position) { return RowShape::IsNull(key.data, position); });
  }
  Type KeyType(int side) const { return sides[side].row_type.Project(sides[side].key_fields); }
  std::span<Key> KeysOf(int side, const Type& key_type, const Batch& batch, Arena& arena) const {
    return EncodeKeys(key_type, batch.Project(sides[side].key_fields, arena), batch.size, arena);
  }

  JoinType type = JoinType::kInner;
  std::array<JoinSideSpec, 2> sides = {};  // `counts_matches` follows from the type.
  // Positions in the join key where NULL matches nothing.
  std::vector<int> null_filters = {};
  Demand demand = Demand::Everything();
  uint32_t batch_size = 1024;
};

}  // namespace millrace
