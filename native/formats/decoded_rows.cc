#include "formats/decoded_rows.h"

#include <algorithm>

#include "core/errors.h"

namespace millrace {
namespace {

// A batch has its columns even if none of them is demanded.
Demand AtLeastTheRow(Demand demand) {
  demand.Add(Demand::Nullness());
  return demand;
}

}  // namespace

DecodedRows::DecodedRows(const Type& row_type, const Demand& demand, uint32_t capacity)
    : root_(row_type, AtLeastTheRow(demand), capacity, memory_), kinds_(capacity) {
  MILLRACE_CHECK(capacity > 0 && capacity <= kMaxBatchRows, "a batch size is out of range");
}

void DecodedRows::Truncate(uint32_t size) {
  root_.Clear(size, size_ - size);
  size_ = size;
}

void DecodedRows::Reset() {
  Truncate(0);
  arena_.Reset();
  memory_.collection_bytes = 0;
  overflowed_ = false;
}

Batch DecodedRows::Finish() {
  Batch batch = Batch::Of(root_.Finish(size_, arena_).children(), size_);
  const auto changes = [](RowKind kind) { return kind != RowKind::kInsert; };
  if (std::any_of(kinds_.begin(), kinds_.begin() + size_, changes)) batch.kinds = kinds_.data();
  return batch;
}

}  // namespace millrace
