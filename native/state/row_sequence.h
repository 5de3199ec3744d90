// Rows by position: an array while they are few, and then a B-tree that counts the rows below each
// child, so that any position is read or filled in logarithmic time. Rows leave only at the end, so
// nodes never merge. All zeros is an empty sequence, and it has no destructor, so it can lie in an
// entry. It does not own the rows' bytes.
#pragma once

#include <cstdint>
#include <span>

#include "state/pool_vector.h"
#include "state/table.h"

namespace millrace {

class RowSequence {
 public:
  uint32_t size() const { return branch_ == nullptr ? rows_.size() : BranchSize(); }

  // The row at `position`, and those after it that lie in the same array.
  // Requires: position < size.
  std::span<KeptBytes> RunAt(uint32_t position) const {
    return branch_ == nullptr ? rows_.items().subspan(position) : BranchRunAt(position);
  }
  KeptBytes& operator[](uint32_t position) const { return RunAt(position).front(); }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (uint32_t position = 0, end = size(); position < end;) {
      const std::span<KeptBytes> run = RunAt(position);
      for (KeptBytes& row : run) visit(row);
      position += static_cast<uint32_t>(run.size());
    }
  }

  // Requires: position <= size.
  void Insert(uint32_t position, KeptBytes row, MemoryPool& pool);
  // Requires: it is not empty.
  void PopBack(MemoryPool& pool) { branch_ == nullptr ? rows_.PopBack(pool) : BranchPopBack(pool); }
  void Clear(MemoryPool& pool);

 private:
  struct Branch;

  uint32_t BranchSize() const;
  std::span<KeptBytes> BranchRunAt(uint32_t position) const;
  void BranchPopBack(MemoryPool& pool);
  void DropLastRow(MemoryPool& pool);
  bool IsFull() const;
  // Moves the later half of the rows or children, or only the last one, to the returned node.
  RowSequence Split(bool only_last, MemoryPool& pool);

  // One of them is empty.
  PoolVector<KeptBytes> rows_;
  Branch* branch_ = nullptr;
};

}  // namespace millrace
