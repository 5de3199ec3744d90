#include "functions/kernel.h"

namespace millrace {

Selection KernelCall::BeginStrict() {
  result = Column::Allocate(type, size(), arena);
  Selection present = rows;
  uint32_t* kept = nullptr;
  for (const Vector& operand : operands) {
    if (operand.column.nanos != nullptr && type.is_timestamp() && result.nanos == nullptr) {
      result.nanos = arena.AllocateZeroed<int32_t>(size());
    }
    const uint8_t* nulls = operand.column.nulls;
    if (nulls == nullptr) continue;
    if (kept == nullptr) kept = arena.Allocate<uint32_t>(rows.size());
    const uint32_t mask = operand.mask;
    present = KeepRows(present, kept, [=](uint32_t row) { return nulls[row & mask] == 0; });
  }
  if (present.size() < rows.size()) {
    uint8_t* nulls = result.nulls = arena.Allocate<uint8_t>(size());
    std::memset(nulls, 1, size());
    for (const uint32_t row : present) nulls[row] = 0;
  }
  return present;
}

void KernelCall::Defer(uint32_t row) {
  if (deferred_ == nullptr) deferred_ = arena.Allocate<uint32_t>(rows.size());
  deferred_[deferred_count_++] = row;
}

}  // namespace millrace
