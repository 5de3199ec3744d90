// ORDER BY without a limit or a time attribute: counts the copies of each row, and emits them all
// when the input ends. Flink counterpart: StreamSortOperator. Rows that tie come in the order of
// its HashMap.
// State: none that is keyed. The host keeps the rows in Flink's operator state (BufferedRows.java).
// PrepareSnapshot emits them for that, and they come back as input number 1, both times as a column
// of binary rows and a BIGINT column of their copies.
#pragma once

#include <memory>
#include <vector>

#include "operators/rank/ranking_operator.h"
#include "operators/rank/sort_order.h"

namespace millrace {

std::unique_ptr<Operator> MakeFullSort(RankingSpec spec, const std::vector<SortField>& order);

}  // namespace millrace
