#include "operators/calc.h"

namespace millrace {

void Calc::Process(int /*input*/, const Batch& batch, Output& out) {
  arena_.Reset();
  const Evaluation result = evaluator_.Evaluate(batch, out.host(), arena_);
  Batch output = Batch::Of(result.columns, static_cast<uint32_t>(result.rows.size()));
  output.kinds = output.size == batch.size ? batch.kinds : GatherKinds(batch, result.rows, arena_);
  out.Emit(output);
  result.RethrowFailure();
}

}  // namespace millrace
