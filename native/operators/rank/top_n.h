// ROW_NUMBER() within a bound, over rows that are never retracted. A tie ranks after earlier rows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "operators/rank/ranking_operator.h"
#include "operators/rank/sort_order.h"

namespace millrace {

// The ranks that are emitted.
struct RankRange {
  int64_t start = 1;
  int64_t end = 1;
  // If set, the end is this SMALLINT, INT or BIGINT field of a partition's first row.
  std::optional<int> end_field = std::nullopt;
};

// Flink counterpart: AppendOnlyTopNFunction. Its tree has no defined order once a sort key is NaN,
// and neither has our list.
std::unique_ptr<Operator> MakeAppendOnlyTopN(RankingSpec spec, const std::vector<SortField>& order,
                                             RankRange range);

// Flink counterpart: FastTop1Function. Also takes updates that only ever improve a row.
std::unique_ptr<Operator> MakeTop1(RankingSpec spec, const std::vector<SortField>& order);

// Ranks by arrival, and stores no row. Flink counterpart: AppendOnlyFirstNFunction.
std::unique_ptr<Operator> MakeFirstN(RankingSpec spec, RankRange range);

}  // namespace millrace
