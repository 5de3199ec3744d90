// The Top-N operators for which Flink keeps a partition's best rows in a cached buffer, and loads
// that from its state. Our buffer is state too, but it is loaded anew whenever Flink's cache is
// sure to have lost it: one TTL after the last time, and after a restore. Only then do rows expire.
#pragma once

#include <memory>
#include <vector>

#include "operators/rank/bounded_ranking.h"
#include "operators/rank/sort_order.h"

namespace millrace {

// Flink counterpart: AppendOnlyTopNFunction, under a TTL. The rows that it keeps beyond the last
// rank then matter, and so does each sort key's time.
std::unique_ptr<Operator> MakeExpiringTopN(RankingSpec spec, const std::vector<SortField>& order,
                                           RankRange range);

// Over upserts by the fields `row_key`, which should only ever improve a row.
// Flink counterpart: UpdatableTopNFunction.
std::unique_ptr<Operator> MakeUpdatableTopN(RankingSpec spec, const std::vector<SortField>& order,
                                            RankRange range, std::vector<int> row_key);

}  // namespace millrace
