#include "state/snapshot_writer.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

// Frames double, so that thousands of small key groups take little room.
constexpr size_t kFirstFrame = 256;
constexpr size_t kFullFrame = size_t{64} << 10;

}  // namespace

void RecordWriter::BeginTable(std::string_view description) {
  EndFrame();
  description_ = description;
}

void RecordWriter::WriteAcrossFrames(const char* bytes, size_t size) {
  if (!description_.empty()) {
    snapshot_.sections_[section_].push_back({FrameKind::kTable, std::exchange(description_, {})});
  }
  while (size > room_) {
    const size_t part = room_;
    WriteRaw(bytes, part);
    bytes += part;
    size -= part;
    const size_t capacity = std::clamp(2 * used_, kFirstFrame, kFullFrame);
    EndFrame();
    frame_ = snapshot_.pool_.Allocate(capacity);
    room_ = capacity;
  }
  WriteRaw(bytes, size);
}

void RecordWriter::EndFrame() {
  if (used_ != 0) snapshot_.sections_[section_].push_back({FrameKind::kRecords, {frame_, used_}});
  used_ = room_ = 0;
}

SnapshotWriter::SnapshotWriter(KeyGroups key_groups)
    : first_key_group_(key_groups.first), snapshot_(new Snapshot(key_groups)) {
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
  for (RecordWriter& writer : writers_) writer.EndFrame();
  return std::move(snapshot_);
}

}  // namespace millrace
