// ROW_NUMBER() within a bound, over rows that come and go. A tie ranks after earlier rows.
// Flink counterpart: RetractableTopNFunction. State: every row, and the count of each sort key.
#pragma once

#include <memory>
#include <vector>

#include "operators/rank/bounded_ranking.h"
#include "operators/rank/sort_order.h"

namespace millrace {

std::unique_ptr<Operator> MakeRetractableTopN(RankingSpec spec, const std::vector<SortField>& order,
                                              RankRange range);

}  // namespace millrace
