// The aggregates of a formula over the rows of one variable. As in Flink, they have no state, and
// are computed anew each time.
#pragma once

#include <exception>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "expr/evaluator.h"
#include "operators/aggregate/accumulators.h"
#include "operators/match/matched_rows.h"

namespace millrace {

class MatchAggregation {
 public:
  struct Parts {
    Type row_type;
    int variable;
    Evaluator arguments;
    Type argument_type;
    std::vector<int> columns;  // Of the formula, for the results.
    // If a function has no kernel, this JvmCall computes them all (AggregatingCall.java). It takes
    // a row's arguments after FALSE, or TRUE to give the results and start again.
    std::optional<Accumulators> kernels = std::nullopt;
    int jvm_call = -1;
  };

  explicit MatchAggregation(Parts parts) : parts_(std::move(parts)) {}

  // Sets its own of `columns`. If a match fails, it returns the failure and cuts `matches` there.
  // Requires: only one match, if the JVM has a part in this.
  std::exception_ptr Compute(std::span<const MatchedRows>& matches, std::span<Column> columns,
                             Host& host, Arena& arena);

 private:
  // Applies `rows_`. If one fails, cuts `groups_` after that one.
  std::exception_ptr Accumulate(bool is_last, Host& host, Arena& arena);
  Batch CallJvm(bool is_end, std::span<const Column> arguments, uint32_t size, Host& host,
                Arena& arena) const;
  const Column* Results(uint32_t count, Host& host, Arena& arena);

  Parts parts_;
  std::vector<const char*> rows_;
  std::vector<uint32_t> groups_;
};

}  // namespace millrace
