// Mini-batch for the operators that keep one row per key: a bundle picks among each key's rows, and
// the operator gets those when the bundle ends.
// Flink counterparts: the subclasses of MiniBatchDeduplicateFunctionBase.
#pragma once

#include <cstdint>
#include <memory>

#include "operators/rank/ranking_operator.h"

namespace millrace {

struct BundleChoice {
  // Among equal times, kEarliest picks the first to arrive, and kLatest the last.
  enum class Rows : uint8_t { kAll, kFirst, kLast, kEarliest, kLatest };

  Rows rows = Rows::kAll;
  int rowtime_field = 0;
};

// Requires: `inner` was made from `spec`, and has no timers.
std::unique_ptr<Operator> MakeBundledRanking(std::unique_ptr<Operator> inner, RankingSpec spec,
                                             BundleChoice choice, int64_t bundle_size);

}  // namespace millrace
