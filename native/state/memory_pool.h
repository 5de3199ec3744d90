// All memory of one operator's state, or of one snapshot. Small blocks are cut from regions that
// double in size, and are reused by size class; large ones go back to the system when freed.
// Page faults are dear, so regions of 2 MiB and more ask for huge pages.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/memory_budget.h"
#include "core/unaligned.h"

namespace millrace {

// Starts to fetch the first few cache lines of a block. The hardware follows on from there.
inline void PrefetchBlock(const void* block, size_t size) {
  const auto* start = static_cast<const char*>(block);
  size = size < 256 ? size : 256;
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch(start + at);
  if (size != 0) __builtin_prefetch(start + size - 1);
}

class MemoryPool {
 public:
  MemoryPool() = default;
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  // Uninitialised and 8-aligned. Throws if the system has no more. Requires: size > 0.
  char* Allocate(size_t size) {
    if (size > kLargestExactBlock || !kReusesBlocks) [[unlikely]] {
      return AllocateLarge(size);
    }
    return Take((size + 7) / 8, RoundUp(size, 8));
  }

  // Requires: `size` is what was asked for.
  void Free(const void* block, size_t size) {
    if (size > kLargestExactBlock || !kReusesBlocks) [[unlikely]] {
      return FreeLarge(block, size);
    }
    Give((size + 7) / 8, block);
  }

  // The block stays readable until FreeRetired. If it `was_lent` to a snapshot, it also stays so
  // until all loans that are open have ended.
  void Retire(const void* block, size_t size, bool was_lent) {
    (was_lent && !loans_.empty() ? loans_.back().retired : retired_).push_back({block, size});
  }
  void FreeRetired();

  // Opens a loan. Any thread ends it by setting the flag, and keeps the pool alive until then.
  std::shared_ptr<std::atomic<bool>> OpenLoan();

  // What the pool holds of the system's memory.
  size_t reserved_bytes() const { return reserved_bytes_; }
  // The part of it that was ever handed out. The rest is not resident.
  size_t touched_bytes() const { return reserved_bytes_ - room_; }
  // For a pool that its store has given up.
  void ChargeUntilFreed(std::shared_ptr<MemoryBudget> budget) {
    account_.emplace(std::move(budget), MemoryAccount::Use::kFixed).Set(touched_bytes());
  }

 private:
#ifdef __SANITIZE_ADDRESS__
  static constexpr bool kReusesBlocks = false;  // So that the sanitizer sees every block's life.
#else
  static constexpr bool kReusesBlocks = true;
#endif
  // Classes are 8 bytes apart up to this size, and eight to a doubling from there.
  static constexpr size_t kLargestExactBlock = 1024;
  static constexpr size_t kClassDoublings = 8;
  static constexpr size_t kLargestClassBlock = kLargestExactBlock << kClassDoublings;

  struct Block {
    const void* address;
    size_t size;
  };

  struct Loan {
    std::shared_ptr<std::atomic<bool>> ended;
    std::vector<Block> retired;
  };

  char* Take(size_t size_class, size_t size) {
    if (char* block = free_lists_[size_class]; block != nullptr) {
      free_lists_[size_class] = Load<char*>(block);
      __builtin_prefetch(free_lists_[size_class]);
      return block;
    }
    if (size > room_) [[unlikely]] {
      AddRegion(size);
    }
    room_ -= size;
    next_ += size;
    return next_ - size;
  }

  void Give(size_t size_class, const void* block) {
    char* link = static_cast<char*>(const_cast<void*>(block));
    Store(link, free_lists_[size_class]);
    free_lists_[size_class] = link;
  }

  char* AllocateLarge(size_t size);
  void FreeLarge(const void* block, size_t size);
  void AddRegion(size_t least_size);
  char* Reserve(size_t size);
  static size_t RoundUpToClass(size_t size, size_t& size_class);

  std::array<char*, kLargestExactBlock / 8 + 1 + 8 * kClassDoublings> free_lists_{};
  char* next_ = nullptr;
  size_t room_ = 0;
  size_t region_size_ = 0;
  size_t reserved_bytes_ = 0;
  std::unordered_map<char*, size_t> reservations_;
  std::vector<Block> retired_;
  std::deque<Loan> loans_;  // The oldest first.
  std::optional<MemoryAccount> account_;
};

}  // namespace millrace
