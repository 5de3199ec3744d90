// Keeps the first or the last row of each key. Flink counterparts: the functions that
// StreamExecDeduplicate picks. All of them fail on a row that is no insertion.
#pragma once

#include <memory>
#include <optional>

#include "operators/rank/ranking_operator.h"

namespace millrace {

inline constexpr const char* kDeduplicateStateName = "deduplicate-state";

struct DeduplicateSpec {
  // Rows are ordered by this field, or else by arrival.
  std::optional<int> rowtime_field = std::nullopt;
  bool keeps_last = false;
  // With a rowtime, the first row is held back until the watermark has settled it.
  bool emits_only_insertions = false;
  // If false, and UPDATE_BEFORE is not wanted either, a key's first change is an UPDATE_AFTER.
  bool emits_insert = true;
  // Under mini-batch, the rows of a bundle.
  std::optional<int64_t> bundle_size = std::nullopt;
  // With a rowtime, a bundle then changes each key at most once.
  bool compacts_changes = false;
};

std::unique_ptr<Operator> MakeDeduplicate(RankingSpec ranking, const DeduplicateSpec& spec);

}  // namespace millrace
