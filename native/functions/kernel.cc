#include "functions/kernel.h"

#include "functions/room.h"

namespace millrace {

NoRoom::NoRoom()
    : UserError("java.lang.IllegalStateException",
                "The result of a SQL function is larger than 2 GiB, or than Millrace's memory "
                "budget. For the latter, raise taskmanager.memory.managed.size.") {}

Selection KernelCall::BeginStrict(uint64_t lenient) {
  Begin();
  Selection present = rows;
  uint32_t* kept = nullptr;
  for (const Vector& operand : operands) {
    if (operand.column.nanos != nullptr && type.is_timestamp() && result.nanos == nullptr) {
      result.nanos = arena.AllocateZeroed<int32_t>(size());
    }
    const uint8_t* nulls = (lenient & 1) != 0 ? nullptr : operand.column.nulls;
    lenient >>= 1;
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

char* KernelCall::AllocateLarge(size_t bytes) {
  SpendRoom(*this, bytes);
  return arena.Allocate<char>(bytes);
}

int64_t KernelCall::now() {
  if (scope == nullptr) return host.Now();
  if (!scope->now) scope->now = host.Now();
  return *scope->now;
}

void KernelCall::Defer(uint32_t row) {
  if (deferred_ == nullptr) deferred_ = arena.Allocate<uint32_t>(rows.size());
  deferred_[deferred_count_++] = row;
}

}  // namespace millrace
