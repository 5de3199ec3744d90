#include "core/memory_budget.h"

#include <algorithm>
#include <utility>

#include "core/process_wide.h"

namespace millrace {

std::shared_ptr<MemoryBudget>& BudgetOfThisThread() { return process_wide::ThreadBudget(); }

MemoryAccount::MemoryAccount(std::shared_ptr<MemoryBudget> budget, Use use)
    : budget_(std::move(budget)), use_(use), known_shortages_(budget_->shortages_) {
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

bool MemoryAccount::MustShrink() {
  const size_t shortages = budget_->shortages_;
  const bool crowds_out = std::exchange(known_shortages_, shortages) != shortages;
  // A small cache would free little, and be asked again after every batch.
  if (bytes_ <= fair_share() / 4) return false;
  const size_t used = budget_->used();
  if (bytes_ * budget_->cache_count_ >= budget_->caches_) {
    return crowds_out || used > budget_->soft_limit();
  }
  if (used <= budget_->limit_) return false;
  // A larger cache may be idle, and only shrinks at its own next turn.
  known_shortages_ = ++budget_->shortages_;
  return true;
}

size_t MemoryAccount::fair_share() const { return budget_->ShareOf(budget_->limit_); }

size_t MemoryAccount::spare_share() const {
  const size_t limit = budget_->soft_limit();
  return budget_->ShareOf(limit - std::min(limit, budget_->used()));
}

size_t MemoryBudget::ShareOf(size_t bytes) const {
  return bytes / std::max<size_t>(cache_count_, 1);
}

}  // namespace millrace
