// One condition of DEFINE, or all of MEASURES. The planner has turned each reference to a row of
// the match, each aggregate and MATCH_ROWTIME into a column that follows the input's fields, which
// are those of the last row. This fills those columns, and an ordinary Evaluator does the rest.
// Flink counterpart: the code that MatchCodeGenerator writes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "expr/evaluator.h"
#include "operators/match/match_aggregation.h"
#include "operators/match/matched_rows.h"

namespace millrace {

// FIRST or LAST. Where the match has no such row, its fields are NULL.
struct RowReference {
  struct Field {
    int field;
    int column;
  };

  int variable = kAnyVariable;
  bool from_first = false;
  size_t offset = 0;
  std::vector<Field> fields = {};
  Demand demand = Demand::Nothing();  // Formula sets it.
};

class Formula {
 public:
  struct Parts {
    Type row_type;
    size_t column_count;
    Evaluator evaluator;
    std::vector<RowReference> references = {};
    std::vector<MatchAggregation> aggregations = {};
    std::vector<int> time_columns = {};
    bool calls_jvm = false;
    // Batches would change the order of calls, as the aggregations make some too.
    bool takes_one_match = false;
  };

  explicit Formula(Parts parts);

  bool reads_earlier_rows() const { return reads_earlier_rows_; }
  bool calls_jvm() const { return parts_.calls_jvm; }
  bool takes_one_match() const { return parts_.takes_one_match; }

  // A row for each match. Requires: there are some, and at most kMaxBatchRows.
  Evaluation Evaluate(std::span<const MatchedRows> matches, Host& host, Arena& arena);

 private:
  void Fetch(const RowReference& reference, std::span<const MatchedRows> matches, Arena& arena);

  Parts parts_;
  bool reads_earlier_rows_;
  std::vector<Column> columns_;
};

}  // namespace millrace
