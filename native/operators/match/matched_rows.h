// What DEFINE and MEASURES are evaluated over: the rows of a match so far.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "operators/match/pattern.h"

namespace millrace {

struct MatchedRow {
  const char* row;
  int variable;
};

struct MatchedRows {
  std::span<const MatchedRow> Of(int variable) const {
    if (variable == kAnyVariable) return rows;
    return {std::ranges::lower_bound(rows, variable, {}, &MatchedRow::variable),
            std::ranges::upper_bound(rows, variable, {}, &MatchedRow::variable)};
  }

  std::span<const MatchedRow> rows;  // Their variables ascend.
  int64_t time;                      // MATCH_ROWTIME.
};

}  // namespace millrace
