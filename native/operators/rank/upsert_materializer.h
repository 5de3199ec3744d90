// Turns changes that may come out of order into upserts by a sink's primary key, which is the
// partition. It keeps all rows that were added and not retracted, and the newest of them counts.
// Flink counterpart: SinkUpsertMaterializer.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "operators/rank/ranking_operator.h"
#include "operators/rank/sort_order.h"

namespace millrace {

inline constexpr std::string_view kPackedRowsMapping = "packed rows";

// Rows that tie in `upsert_key` replace and retract each other. Without one, a row retracts only
// its equal.
std::unique_ptr<Operator> MakeUpsertMaterializer(RankingSpec spec,
                                                 std::optional<SortOrder> upsert_key);

}  // namespace millrace
