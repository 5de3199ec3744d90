#include "operators/calc.h"

namespace millrace {

void Calc::Process(int /*input*/, const Batch& batch, Output& out) {
  ProcessAllRows(batch, on_failure_, out.host(), arena_, [&](const Batch& rows) {
    const Evaluation result = evaluator_.EvaluateSome(rows, out.host(), arena_);
    Batch output = Batch::Of(result.columns, static_cast<uint32_t>(result.rows.size()));
    output.kinds = output.size == rows.size ? rows.kinds : GatherKinds(rows, result.rows, arena_);
    out.Emit(output);
    return RowProgress{result.end, result.failure};
  });
}

}  // namespace millrace
