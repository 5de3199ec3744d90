#include "state/row_sequence.h"

#include <algorithm>
#include <array>
#include <limits>
#include <new>

#include "core/errors.h"

namespace millrace {
namespace {

constexpr uint32_t kLongestRun = 128;
constexpr uint32_t kMostChildren = 64;

}  // namespace

struct RowSequence::Branch {
  static Branch* New(MemoryPool& pool) { return new (pool.Allocate(sizeof(Branch))) Branch(); }

  uint32_t Start(uint32_t child) const { return child == 0 ? 0 : ends[child - 1]; }

  // The child that holds `position`, or else the last.
  uint32_t ChildAt(uint32_t position) const {
    const uint32_t* last = &ends[count - 1];
    if (position >= Start(count - 1)) return count - 1;
    return static_cast<uint32_t>(std::upper_bound(ends.data(), last, position) - ends.data());
  }

  void Append(const RowSequence& child) {
    ends[count] = Start(count) + child.size();
    children[count++] = child;
  }

  // Requires: there is room for another child.
  void SplitChild(uint32_t child, bool only_last, MemoryPool& pool) {
    const RowSequence later = children[child].Split(only_last, pool);
    for (uint32_t i = count++; i > child; --i) {
      ends[i] = ends[i - 1];
      children[i] = children[i - 1];
    }
    children[child + 1] = later;
    ends[child] -= later.size();
  }

  uint32_t count = 0;
  std::array<uint32_t, kMostChildren> ends{};  // The rows in this child and those before it.
  std::array<RowSequence, kMostChildren> children;
};

uint32_t RowSequence::BranchSize() const { return branch_->Start(branch_->count); }

std::span<KeptBytes> RowSequence::BranchRunAt(uint32_t position) const {
  const RowSequence* node = this;
  while (const Branch* branch = node->branch_) {
    const uint32_t child = branch->ChildAt(position);
    position -= branch->Start(child);
    node = &branch->children[child];
  }
  return node->rows_.items().subspan(position);
}

bool RowSequence::IsFull() const {
  return branch_ == nullptr ? rows_.size() == kLongestRun : branch_->count == kMostChildren;
}

RowSequence RowSequence::Split(bool only_last, MemoryPool& pool) {
  RowSequence later;
  if (branch_ == nullptr) {
    const uint32_t kept = only_last ? kLongestRun - 1 : kLongestRun / 2;
    for (const KeptBytes& row : rows_.items().subspan(kept)) later.rows_.PushBack(row, pool);
    while (rows_.size() > kept) rows_.PopBack(pool);
  } else {
    const uint32_t kept = only_last ? kMostChildren - 1 : kMostChildren / 2;
    later.branch_ = Branch::New(pool);
    for (uint32_t i = kept; i < kMostChildren; ++i) later.branch_->Append(branch_->children[i]);
    branch_->count = kept;
  }
  return later;
}

// Splits full nodes on the way down. Appending leaves them nearly full, as nothing more will come.
void RowSequence::Insert(uint32_t position, KeptBytes row, MemoryPool& pool) {
  MILLRACE_CHECK(size() < std::numeric_limits<int32_t>::max(), "one key has 2^31 rows");
  const bool appends = position == size();
  if (IsFull()) {
    Branch* root = Branch::New(pool);
    root->Append(*this);
    rows_ = {};
    branch_ = root;
  }
  RowSequence* node = this;
  while (Branch* branch = node->branch_) {
    uint32_t child = branch->ChildAt(position);
    if (branch->children[child].IsFull()) {
      branch->SplitChild(child, appends, pool);
      child = branch->ChildAt(position);
    }
    for (uint32_t i = child, count = branch->count; i < count; ++i) ++branch->ends[i];
    position -= branch->Start(child);
    node = &branch->children[child];
  }
  node->rows_.PushBack(row, pool);
  const auto later = node->rows_.items().subspan(position);
  std::copy_backward(later.begin(), later.end() - 1, later.end());
  later.front() = row;
}

void RowSequence::BranchPopBack(MemoryPool& pool) {
  DropLastRow(pool);
  while (branch_ != nullptr && branch_->count == 1) {
    const Branch* root = branch_;
    *this = root->children[0];
    pool.Free(root, sizeof(Branch));
  }
}

// This and Clear recurse once per level, and 2^31 rows have fewer than eight.
void RowSequence::DropLastRow(MemoryPool& pool) {
  if (branch_ == nullptr) return rows_.PopBack(pool);
  const uint32_t last = branch_->count - 1;
  branch_->children[last].DropLastRow(pool);
  if (--branch_->ends[last] == branch_->Start(last) && --branch_->count == 0) Clear(pool);
}

void RowSequence::Clear(MemoryPool& pool) {
  if (branch_ == nullptr) return rows_.Clear(pool);
  for (uint32_t i = 0; i < branch_->count; ++i) branch_->children[i].Clear(pool);
  pool.Free(branch_, sizeof(Branch));
  branch_ = nullptr;
}

}  // namespace millrace
