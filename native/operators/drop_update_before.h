// Leaves out each UPDATE_BEFORE, for consumers that replace rows by key.
// Flink counterpart: DropUpdateBeforeFunction.
#pragma once

#include "core/arena.h"
#include "operators/operator.h"

namespace millrace {

class DropUpdateBefore : public Operator {
 public:
  void Process(int input, const Batch& batch, Output& out) override;

 private:
  Arena arena_;
};

}  // namespace millrace
