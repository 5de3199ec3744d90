#include "state/memory_budget.h"

#include <algorithm>
#include <utility>

namespace millrace {

MemoryAccount::MemoryAccount(std::shared_ptr<MemoryBudget> budget, Use use)
    : budget_(std::move(budget)), use_(use) {
  if (use_ == Use::kCache) ++budget_->cache_count_;
}

MemoryAccount::~MemoryAccount() {
  Set(0);
  if (use_ == Use::kCache) --budget_->cache_count_;
}

void MemoryAccount::Set(size_t bytes) {
  if (bytes == bytes_) return;
  (use_ == Use::kCache ? budget_->caches_ : budget_->fixed_) += bytes - bytes_;
  bytes_ = bytes;
  const size_t used = budget_->used();
  size_t peak = budget_->peak_;
  while (peak < used && !budget_->peak_.compare_exchange_weak(peak, used)) {
  }
}

bool MemoryAccount::MustShrink() const {
  // The last tenth is for the batches under way, and for writing a cache out.
  if (budget_->used() <= budget_->limit_ - budget_->limit_ / 10) return false;
  // A small cache would free little, and be asked again after every batch.
  return bytes_ * budget_->cache_count_ >= budget_->caches_ && bytes_ > fair_share() / 8;
}

size_t MemoryAccount::fair_share() const {
  return budget_->limit_ / std::max<size_t>(budget_->cache_count_, 1);
}

}  // namespace millrace
