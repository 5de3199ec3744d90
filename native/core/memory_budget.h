// The native memory that the operators of one slot share. Nobody is refused memory: a store whose
// turn it is moves its tables to disk instead, between two batches.
// Threading: a budget is shared by tasks; an account belongs to one thread at a time.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace millrace {

class MemoryBudget {
 public:
  explicit MemoryBudget(size_t limit) : limit_(limit) {}

  size_t limit() const { return limit_; }
  size_t used() const { return caches_ + fixed_; }
  size_t peak() const { return peak_; }

 private:
  friend class MemoryAccount;

  // The last tenth is for what the next batches add, and for writing a cache out.
  size_t soft_limit() const { return limit_ - limit_ / 10; }
  size_t ShareOf(size_t bytes) const;

  const size_t limit_;
  std::atomic<size_t> caches_ = 0;
  std::atomic<size_t> fixed_ = 0;
  std::atomic<size_t> peak_ = 0;
  std::atomic<size_t> cache_count_ = 0;
  // How often one of the smaller caches had to shrink.
  std::atomic<size_t> shortages_ = 0;
};

// What the arenas that this thread fills are charged to, or nullptr.
std::shared_ptr<MemoryBudget>& BudgetOfThisThread();

class MemoryAccount {
 public:
  // Whether the owner can give its memory up.
  enum class Use : uint8_t { kCache, kFixed };

  MemoryAccount(std::shared_ptr<MemoryBudget> budget, Use use);
  MemoryAccount(const MemoryAccount&) = delete;
  MemoryAccount& operator=(const MemoryAccount&) = delete;
  ~MemoryAccount();

  size_t bytes() const { return bytes_; }
  void Set(size_t bytes);
  // Whether the budget is spent. For one of the larger caches also whether it nearly is, or has
  // made a smaller cache shrink since the last call.
  bool MustShrink();
  // The limit, divided among the caches.
  size_t fair_share() const;
  // What is left of it, likewise.
  size_t spare_share() const;

  const std::shared_ptr<MemoryBudget>& budget() const { return budget_; }

 private:
  const std::shared_ptr<MemoryBudget> budget_;
  const Use use_;
  size_t bytes_ = 0;
  size_t known_shortages_;
};

}  // namespace millrace
