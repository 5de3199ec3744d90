// MATCH_RECOGNIZE: puts each key's rows in order, and offers them to the pattern.
// Flink counterpart: CepOperator.
// State: key -> the rows that wait for their time; timers; and the Matcher's.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "operators/match/formula.h"
#include "operators/match/pattern.h"
#include "operators/operator.h"
#include "operators/rank/sort_order.h"

namespace millrace {

struct MatchSpec {
  Type row_type;
  std::vector<int> partition = {};
  std::optional<int> rowtime_field = std::nullopt;  // Otherwise it goes by processing time.
  std::vector<SortField> order = {};                // Of the rows of one time.
  Pattern pattern = {};
  uint32_t batch_size = kMaxBatchRows;
};

// `conditions` are as for Definitions.
std::unique_ptr<Operator> MakeMatchOperator(MatchSpec spec,
                                            std::vector<std::optional<Formula>> conditions,
                                            Formula measures);

}  // namespace millrace
