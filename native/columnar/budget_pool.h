// Arrow's allocator, with what it holds counted against a slot's memory budget.
// Threading: any thread. It must outlive its buffers.
#pragma once

#include <arrow/memory_pool.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "core/memory_budget.h"

namespace millrace {

class BudgetPool final : public arrow::ProxyMemoryPool {
 public:
  // Refuses what would take it beyond `limit` bytes. `budget` may be null.
  BudgetPool(std::shared_ptr<MemoryBudget> budget, size_t limit);

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override;
  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                           uint8_t** buffer) override;
  void Free(uint8_t* buffer, int64_t size, int64_t alignment) override;

 private:
  arrow::Status Admit(int64_t growth) const;
  void Charge();

  const size_t limit_;
  std::mutex mutex_;
  std::optional<MemoryAccount> account_;
};

}  // namespace millrace
