#include "state/snapshot_writer.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

// Blocks double, so that thousands of small key groups take little room.
constexpr size_t kFirstBlock = 256;
constexpr size_t kFullBlock = size_t{64} << 10;

}  // namespace

void RecordWriter::BeginTable(std::string_view description) {
  EndBlock();
  description_ = description;
}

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
  if (!description_.empty()) {
    snapshot_.sections_[section_].push_back(
        {FrameKind::kTable, std::exchange(description_, {}), {}});
  }
  block_ = snapshot_.pool_.Allocate(capacity);
  room_ = capacity_ = capacity;
}

void RecordWriter::EndBlock() {
  if (capacity_ == 0) return;
  using Borrowed = Snapshot::Borrowed;
  const std::span borrowed(reinterpret_cast<const Borrowed*>(block_ + used_ + room_),
                           reinterpret_cast<const Borrowed*>(block_ + capacity_));
  snapshot_.sections_[section_].push_back({FrameKind::kRecords, {block_, used_}, borrowed});
  used_ = room_ = capacity_ = 0;
}

SnapshotWriter::SnapshotWriter(KeyGroups key_groups, std::shared_ptr<MemoryPool> lender)
    : first_key_group_(key_groups.first), snapshot_(new Snapshot(key_groups, std::move(lender))) {
  writers_.reserve(key_groups.count());
  for (size_t i = 0; i < key_groups.count(); ++i) writers_.emplace_back(*snapshot_, i);
}

void SnapshotWriter::BeginTable(std::string_view description) {
  MILLRACE_CHECK(description.size() <= kLargestFrame, "a table's types take more than 16 MiB");
  char* copy = snapshot_->pool_.Allocate(description.size());
  CopyBytes(copy, description.data(), description.size());
  for (RecordWriter& writer : writers_) writer.BeginTable({copy, description.size()});
}

std::unique_ptr<Snapshot> SnapshotWriter::Finish() {
  for (RecordWriter& writer : writers_) writer.EndBlock();
  return std::move(snapshot_);
}

}  // namespace millrace
