// What the planners of the operators that pick among whole rows share.
#pragma once

#include <memory>
#include <vector>

#include "operators/rank/bounded_ranking.h"
#include "operators/rank/ranking_operator.h"
#include "operators/rank/sort_order.h"
#include "plan/plan_node.h"

namespace millrace {

inline constexpr Gap kSortKeyType{"ordering by {} is not supported",
                                  "A sort key is, or holds, a `RAW`, which only Java can compare."};
inline constexpr Gap kLastRank{"the last rank {}",
                               "The last rank is below 1, or is a column that is no `SMALLINT`, "
                               "`INT` or `BIGINT`. Flink fails on such a column too."};

RankingSpec ReadRanking(const PlanNode& node, const Json& partition);
// For an operator whose records have no timestamps.
RankingSpec Unstamped(RankingSpec spec);
Refusable<std::vector<SortField>> ReadOrder(const Json& sort, const Type& row_type);
Refusable<RankRange> ReadRange(const Json& range, const Type& input);

PlannedOperator Planned(std::unique_ptr<Operator> op, const RankingSpec& spec);

}  // namespace millrace
