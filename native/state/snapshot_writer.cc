#include "state/snapshot_writer.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "state/snapshot_format.h"

namespace millrace {
namespace {

// Blocks double, so that thousands of small key groups take little room.
constexpr size_t kFirstBlock = 256;
constexpr size_t kFullBlock = size_t{64} << 10;

}  // namespace

void RecordWriter::WriteAcrossBlocks(const char* bytes, size_t size) {
  while (size > room_) {
    const size_t part = room_;
    WriteRaw(bytes, part);
    bytes += part;
    size -= part;
    BeginBlock();
  }
  WriteRaw(bytes, size);
}

void RecordWriter::BeginBlock() {
  const size_t capacity = std::clamp(2 * capacity_, kFirstBlock, kFullBlock);
  EndBlock();
  block_ = pool_->Allocate(capacity);
  room_ = capacity_ = capacity;
}

void RecordWriter::EndBlock() {
  if (capacity_ == 0) return;
  using Borrowed = RecordBlock::Borrowed;
  const std::span borrowed(reinterpret_cast<const Borrowed*>(block_ + used_ + room_),
                           reinterpret_cast<const Borrowed*>(block_ + capacity_));
  blocks_.push_back({{block_, used_}, borrowed});
  used_ = room_ = capacity_ = 0;
}

std::span<RecordBlock> RecordWriter::Finish() {
  EndBlock();
  return blocks_;
}

SnapshotWriter::SnapshotWriter(std::string description, const KeyGroups& key_groups,
                               MemoryPool& pool)
    : description_(std::move(description)),
      first_key_group_(key_groups.first),
      writers_(key_groups.count(), RecordWriter(pool)) {
  MILLRACE_CHECK(description_.size() <= kLargestFrame, "a table's types take more than 16 MiB");
}

}  // namespace millrace
