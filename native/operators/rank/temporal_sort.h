// ORDER BY a time attribute: holds rows until their time has passed, and sorts those of one time by
// the further fields of `order`. Rows that tie stay in the order of their arrival.
// Flink counterparts: RowTimeSortOperator and ProcTimeSortOperator.
#pragma once

#include <memory>
#include <vector>

#include "operators/rank/ranking_operator.h"
#include "operators/rank/sort_order.h"

namespace millrace {

// Drops a row whose time is not after the last that was emitted.
std::unique_ptr<Operator> MakeRowtimeSort(RankingSpec spec, int rowtime_field,
                                          const std::vector<SortField>& order);
std::unique_ptr<Operator> MakeProctimeSort(RankingSpec spec, const std::vector<SortField>& order);

}  // namespace millrace
