// Filters and projects. Flink counterpart: the operator that CalcCodeGenerator generates, which
// keeps a row's kind and drops its record's timestamp.
#pragma once

#include <utility>

#include "core/arena.h"
#include "expr/evaluator.h"
#include "operators/operator.h"

namespace millrace {

class Calc : public Operator {
 public:
  explicit Calc(Evaluator evaluator) : evaluator_(std::move(evaluator)) {}

  void Process(int input, const Batch& batch, Output& out) override;

 private:
  Evaluator evaluator_;
  Arena arena_;
};

}  // namespace millrace
