#include "formats/byte_buffer.h"

#include <algorithm>
#include <utility>

namespace millrace {
namespace {

constexpr size_t kFirstCapacity = size_t{16} << 10;
constexpr size_t kLargestKeptCapacity = size_t{16} << 20;

}  // namespace

void ByteBuffer::Clear() {
  size_ = 0;
  if (capacity_ <= kLargestKeptCapacity) return;
  bytes_.reset();
  capacity_ = 0;
  if (account_) account_->Set(0);
}

void ByteBuffer::Grow(size_t count) {
  if (count >= kMaxBytes - size_) throw TooLarge();
  const size_t capacity =
      std::min(std::max({kFirstCapacity, 2 * capacity_, size_ + count + 1}), kMaxBytes);
  auto grown = std::make_unique_for_overwrite<char[]>(capacity);
  if (size_ > 0) std::memcpy(grown.get(), data(), size_);
  bytes_ = std::move(grown);
  capacity_ = capacity;
  if (!account_ && BudgetOfThisThread()) {
    account_.emplace(BudgetOfThisThread(), MemoryAccount::Use::kFixed);
  }
  if (account_) account_->Set(capacity);
}

}  // namespace millrace
