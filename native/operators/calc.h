// Filters and projects. Flink counterpart: the operator that CalcCodeGenerator generates, which
// keeps a row's kind and drops its record's timestamp.
#pragma once

#include <utility>

#include "core/arena.h"
#include "expr/evaluator.h"
#include "operators/operator.h"
#include "operators/row_failures.h"

namespace millrace {

class Calc : public Operator {
 public:
  Calc(Evaluator evaluator, OnRowFailure on_failure)
      : evaluator_(std::move(evaluator)), on_failure_(on_failure) {}

  void Process(int input, const Batch& batch, Output& out) override;

 private:
  Evaluator evaluator_;
  const OnRowFailure on_failure_;
  Arena arena_;
};

}  // namespace millrace
