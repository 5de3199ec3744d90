// OVER from a partition's first row, in the order of an ordinary column. A change updates the
// results of all later rows.
// Flink counterparts: NonTimeRangeUnboundedPrecedingFunction and its sibling for ROWS, as they run
// on RocksDB. On the heap they stop at the first accumulator that a change leaves as it was.
// Like Flink, we empty the aggregates' views after each input row, so that DISTINCT, for one, sees
// only the rows that one change revisits.
// State: key -> the next id, the ids in order, each id's row, and an accumulator for each sort key
// under RANGE, or for each id under ROWS.
#pragma once

#include <memory>
#include <vector>

#include "operators/over/frames.h"
#include "operators/rank/sort_order.h"

namespace millrace {

// `field_results` is as for RunningTotals. Requires: under ROWS, the aggregates' accumulator is
// their results.
std::unique_ptr<Operator> MakeNonTimeOver(OverSpec spec, OverAggregates aggregates, SortField order,
                                          std::vector<int> field_results);

}  // namespace millrace
