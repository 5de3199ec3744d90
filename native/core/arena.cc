#include "core/arena.h"

#include <algorithm>

namespace millrace {
namespace {

constexpr size_t kFirstChunk = size_t{16} << 10;
// One batch of huge values must not pin its memory for the rest of the job.
constexpr size_t kLargestKeptChunk = size_t{16} << 20;

#ifdef __SANITIZE_ADDRESS__
constexpr bool kReusesChunks = false;  // So that the sanitizer sees a use after Reset.
#else
constexpr bool kReusesChunks = true;
#endif

}  // namespace

void Arena::Grow(size_t size) {
  const size_t doubled = std::clamp(2 * capacity_, kFirstChunk, kLargestKeptChunk);
  const size_t capacity = std::max(doubled, size + 1);
  chunks_.push_back(std::make_unique_for_overwrite<char[]>(capacity));
  chunk_ = chunks_.back().get();
  capacity_ = capacity;
  if (!account_ && BudgetOfThisThread()) {
    account_.emplace(BudgetOfThisThread(), MemoryAccount::Use::kFixed);
  }
  if (account_) account_->Set(account_->bytes() + capacity);
}

void Arena::Reset() {
  used_ = 0;
  if (!kReusesChunks || capacity_ > kLargestKeptChunk) {
    chunks_.clear();
    chunk_ = nullptr;
    capacity_ = 0;
  } else if (chunks_.size() > 1) {
    chunks_.erase(chunks_.begin(), chunks_.end() - 1);
  }
  if (account_) account_->Set(capacity_);
}

}  // namespace millrace
