// Picks among the rows of each partition and window, and emits them when the watermark closes it.
// Flink counterparts: SyncStateWindowRankProcessor and RowTimeSyncStateWindowDeduplicateProcessor.
// Their buffer is flushed before any of its windows fires, so rows go straight to the state.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "operators/rank/bounded_ranking.h"
#include "operators/rank/sort_order.h"
#include "operators/window/slicing.h"

namespace millrace {

// `windows` name the field that holds the window's end. Requires: the range is constant.
std::unique_ptr<Operator> MakeWindowTopN(RankingSpec spec, const Slicing& windows,
                                         const std::vector<SortField>& order, RankRange range);

// Among equal times, arrival decides.
std::unique_ptr<Operator> MakeWindowDeduplicate(RankingSpec spec, const Slicing& windows,
                                                int rowtime_field, bool keeps_last);

}  // namespace millrace
