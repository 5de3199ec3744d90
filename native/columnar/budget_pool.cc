#include "columnar/budget_pool.h"

#include <utility>

namespace millrace {

BudgetPool::BudgetPool(std::shared_ptr<MemoryBudget> budget, size_t limit)
    : ProxyMemoryPool(arrow::default_memory_pool()), limit_(limit) {
  if (budget != nullptr) account_.emplace(std::move(budget), MemoryAccount::Use::kFixed);
}

arrow::Status BudgetPool::Allocate(int64_t size, int64_t alignment, uint8_t** out) {
  ARROW_RETURN_NOT_OK(Admit(size));
  ARROW_RETURN_NOT_OK(ProxyMemoryPool::Allocate(size, alignment, out));
  Charge();
  return arrow::Status::OK();
}

arrow::Status BudgetPool::Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                                     uint8_t** buffer) {
  ARROW_RETURN_NOT_OK(Admit(new_size - old_size));
  ARROW_RETURN_NOT_OK(ProxyMemoryPool::Reallocate(old_size, new_size, alignment, buffer));
  Charge();
  return arrow::Status::OK();
}

void BudgetPool::Free(uint8_t* buffer, int64_t size, int64_t alignment) {
  ProxyMemoryPool::Free(buffer, size, alignment);
  Charge();
}

arrow::Status BudgetPool::Admit(int64_t growth) const {
  if (growth > 0 && static_cast<size_t>(growth) + bytes_allocated() > limit_) {
    return arrow::Status::OutOfMemory(growth, " more bytes would exceed the limit of ", limit_);
  }
  return arrow::Status::OK();
}

void BudgetPool::Charge() {
  const std::scoped_lock lock(mutex_);
  if (account_) account_->Set(bytes_allocated());
}

}  // namespace millrace
