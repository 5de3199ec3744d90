#include "operators/rowtime_inserter.h"

#include "core/errors.h"
#include "functions/vector.h"

namespace millrace {

void RowtimeInserter::Process(int /*input*/, const Batch& batch, Output& out) {
  const Column& rowtime = batch.columns[rowtime_field_];
  const Column timestamps{.values = rowtime.values, .layout = Layout::kBits64};
  Batch output = batch;
  output.timestamps = &timestamps;
  output.size = FirstNull(rowtime, batch.size);
  out.Emit(output);
  if (output.size < batch.size) {
    throw UserError("java.lang.NullPointerException", "The rowtime of a row for a sink is NULL.");
  }
}

}  // namespace millrace
