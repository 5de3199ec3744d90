#include "core/process_wide.h"

#include <array>

#include "core/column.h"

namespace millrace::process_wide {
namespace {

// Not const, because columns point at it; nothing writes it.
constinit auto absent_nulls = [] {
  std::array<uint8_t, kMaxBatchRows> nulls{};
  nulls.fill(1);
  return nulls;
}();

}  // namespace

uint8_t* AbsentNulls() { return absent_nulls.data(); }

std::shared_ptr<MemoryBudget>& ThreadBudget() {
  thread_local std::shared_ptr<MemoryBudget> budget;
  return budget;
}

}  // namespace millrace::process_wide
