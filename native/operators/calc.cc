#include "operators/calc.h"

namespace millrace {

void Calc::Process(int /*input*/, const Batch& batch, Output& out) {
  for (uint32_t first = 0;;) {
    arena_.Reset();
    const Batch rest = first == 0 ? batch : batch.Slice(first, batch.size - first, arena_);
    const Evaluation result = evaluator_.EvaluateSome(rest, out.host(), arena_);
    Batch output = Batch::Of(result.columns, static_cast<uint32_t>(result.rows.size()));
    output.kinds = output.size == rest.size ? rest.kinds : GatherKinds(rest, result.rows, arena_);
    out.Emit(output);
    if (!result.is_partial) return result.RethrowFailure();
    out.host().CheckCancelled();
    first += result.end;
  }
}

}  // namespace millrace
