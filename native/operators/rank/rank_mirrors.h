// The mirrors of Top-N's tables. Flink has a map from sort key to the list of rows with that key,
// and for retractions also a sorted map from sort key to count.
#pragma once

#include <string_view>
#include <vector>

#include "core/json.h"
#include "operators/rank/sort_order.h"
#include "state/mirror.h"

namespace millrace {

inline constexpr std::string_view kRankedRowsMapping = "ranked rows";
inline constexpr std::string_view kRowListsMapping = "row lists";
inline constexpr std::string_view kSortKeyCountsMapping = "sort key counts";

// Of a list table that holds a partition's rows in the order of their ranks.
Mirror RankedRowsMirror(const Type& row_type, const std::vector<SortField>& order);
Mirror RowListsMirror(const Type& row_type, const std::vector<SortField>& order);
// Its `map_key` is that of the sorted map, which is one value.
Mirror SortKeyCountsMirror(const Type& row_type, const std::vector<SortField>& order);

// From the arguments of any of them.
std::vector<SortField> ParseSortFields(const Json& arguments);

}  // namespace millrace
