// The mirror of a list table that holds a partition's rows in the order of their ranks. Flink has a
// map from sort key to the list of rows with that key.
#pragma once

#include <string_view>
#include <vector>

#include "operators/rank/sort_order.h"
#include "state/mirror.h"

namespace millrace {

inline constexpr std::string_view kRankedRowsMapping = "ranked rows";

// Its arguments have an [index, ascending, nulls last] for each sort field.
Mirror RankedRowsMirror(const Type& row_type, const std::vector<SortField>& order);

}  // namespace millrace
