// ROW_NUMBER() within a bound, over rows that are never retracted. A tie ranks after earlier rows.
#pragma once

#include <memory>
#include <vector>

#include "operators/rank/bounded_ranking.h"
#include "operators/rank/sort_order.h"

namespace millrace {

// Flink counterpart: AppendOnlyTopNFunction. Its tree has no defined order once a sort key is NaN,
// and neither has our list. Requires: no TTL, for which see buffered_top_n.h.
std::unique_ptr<Operator> MakeAppendOnlyTopN(RankingSpec spec, const std::vector<SortField>& order,
                                             RankRange range);

// Flink counterpart: FastTop1Function. Also takes updates that only ever improve a row.
std::unique_ptr<Operator> MakeTop1(RankingSpec spec, const std::vector<SortField>& order);

// Ranks by arrival, and stores no row. Flink counterpart: AppendOnlyFirstNFunction.
std::unique_ptr<Operator> MakeFirstN(RankingSpec spec, RankRange range);

}  // namespace millrace
