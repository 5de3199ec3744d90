// Turns changes that may come out of order into upserts by a sink's primary key, which is the
// partition. It keeps all rows that were added and not retracted, and the newest of them counts.
// Flink counterparts: SinkUpsertMaterializer and SinkUpsertMaterializerV2. Their serializers know
// no metadata columns, but pass binary rows on whole, so those are stored and compared too.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "operators/rank/ranking_operator.h"

namespace millrace {

inline constexpr std::string_view kPackedRowsMapping = "packed rows";

struct MaterializerSpec {
  // Flink's. They store a key's rows differently, and emit the same.
  enum class Strategy : uint8_t { kLegacy, kValue, kMap, kAdaptive };

  // Rows that are equal in these fields replace and retract each other. Without any, a row retracts
  // only its equal. Requires: they are sortable, and no float is nested in one.
  std::vector<int> upsert_key = {};
  Strategy strategy = Strategy::kLegacy;
  // kAdaptive stores a key as kMap does once it has `high` rows, and until it is down to `low`.
  int64_t high = 0;
  int64_t low = 0;
};

std::unique_ptr<Operator> MakeUpsertMaterializer(RankingSpec ranking, MaterializerSpec spec);

}  // namespace millrace
