#include "operators/drop_update_before.h"

namespace millrace {

void DropUpdateBefore::Process(int /*input*/, const Batch& batch, Output& out) {
  arena_.Reset();
  auto* kept = arena_.Allocate<uint32_t>(batch.size);
  uint32_t count = 0;
  for (uint32_t row = 0; row < batch.size; ++row) {
    kept[count] = row;
    count += batch.kind(row) == RowKind::kUpdateBefore ? 0 : 1;
  }
  out.Emit(count == batch.size ? batch : batch.Gather({kept, count}, arena_));
}

}  // namespace millrace
