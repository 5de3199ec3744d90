// What must hold in a join besides the equality of the keys, evaluated for a round of pairs at
// once. One call of a join may take any number of rounds, so this is also where it can be
// cancelled.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "expr/evaluator.h"
#include "operators/join/join_spec.h"
#include "operators/join/pair_decoder.h"

namespace millrace {

class PairCondition {
 public:
  PairCondition(const JoinSpec& spec, std::optional<Evaluator> evaluator);

  bool always_holds() const { return !evaluator_; }

  // The result is valid until the next call. Throws if the task is cancelled.
  Evaluation Evaluate(std::span<const char* const> left, std::span<const char* const> right,
                      Host& host);

 private:
  std::optional<Evaluator> evaluator_;
  const PairDecoder decoder_;
  Arena arena_;
  uint32_t rounds_ = 0;
};

}  // namespace millrace
