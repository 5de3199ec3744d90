// Makes several rows of each, one per projection: for grouping sets and split aggregates.
// Flink counterpart: the operator that ExpandCodeGenerator generates, which keeps a row's kind and
// drops its record's timestamp.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/arena.h"
#include "expr/evaluator.h"
#include "operators/operator.h"

namespace millrace {

class Expand : public Operator {
 public:
  // Requires: the projections have only fields and literals.
  Expand(std::vector<Evaluator> projections, uint32_t batch_size)
      : projections_(std::move(projections)), batch_size_(batch_size) {}

  void Process(int input, const Batch& batch, Output& out) override;

 private:
  std::vector<Evaluator> projections_;
  const uint32_t batch_size_;
  Arena arena_;
  Arena output_arena_;
};

}  // namespace millrace
