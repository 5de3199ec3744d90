#include "operators/join/join_results.h"

#include <algorithm>
#include <utility>

namespace millrace {

JoinResults::JoinResults(const JoinSpec& spec)
    : decoder_(spec.sides[kLeft].row_type,
               EmitsLeftRowsOnly(spec.type) ? Type::Row({}) : spec.sides[kRight].row_type,
               spec.demand),
      kinds_(spec.batch_size),
      timestamps_(spec.batch_size) {
  for (auto& rows : rows_) rows.resize(spec.batch_size);
}

void JoinResults::Flush(Output& out) {
  const uint32_t size = std::exchange(size_, 0);
  if (size == 0) return;
  arena_.Reset();
  Batch batch = decoder_.Decode({rows_[kLeft].data(), size}, {rows_[kRight].data(), size}, arena_);
  if (std::count(kinds_.data(), kinds_.data() + size, RowKind::kInsert) != size) {
    batch.kinds = kinds_.data();
  }
  batch.timestamps = timestamps_.Take(size);
  out.Emit(batch);
}

}  // namespace millrace
