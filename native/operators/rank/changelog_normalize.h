// Keeps the latest row of each key, and turns upserts into a full changelog. With a filter, a row
// that fails it counts as a deletion.
// Flink counterpart: ProcTimeDeduplicateKeepLastRowFunction over a changelog.
#pragma once

#include <memory>
#include <optional>

#include "expr/evaluator.h"
#include "operators/rank/ranking_operator.h"

namespace millrace {

struct NormalizeFilter {
  Evaluator condition;
  // It must see no row that Flink's does not see, such as one that changes nothing.
  bool has_effects = false;
};

// With `compares_kinds`, as in Flink 1.20, only an insertion can equal the latest row.
std::unique_ptr<Operator> MakeChangelogNormalize(RankingSpec spec,
                                                 std::optional<NormalizeFilter> filter,
                                                 bool compares_kinds);

}  // namespace millrace
