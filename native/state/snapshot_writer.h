// Takes a snapshot in one pass: a table's records come in any order, and each is appended to the
// frames of its key group.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "state/snapshot.h"

namespace millrace {

// Writes the records of one table and key group.
class RecordWriter {
 public:
  RecordWriter(Snapshot& snapshot, size_t section) : snapshot_(snapshot), section_(section) {}

  void WriteRaw(const void* bytes, size_t size) {
    if (size > room_) [[unlikely]] {
      return WriteAcrossFrames(static_cast<const char*>(bytes), size);
    }
    CopyBytes(frame_ + used_, bytes, size);
    used_ += size;
    room_ -= size;
  }
  void WriteCount(uint32_t count) { WriteRaw(&count, sizeof(count)); }
  void WriteLong(int64_t value) { WriteRaw(&value, sizeof(value)); }
  void WriteBytes(std::string_view bytes) {
    WriteCount(static_cast<uint32_t>(bytes.size()));
    WriteRaw(bytes.data(), bytes.size());
  }

 private:
  friend class SnapshotWriter;

  void BeginTable(std::string_view description);
  void WriteAcrossFrames(const char* bytes, size_t size);
  void EndFrame();

  Snapshot& snapshot_;
  const size_t section_;
  std::string_view description_;  // Of the table, until its first record is written.
  char* frame_ = nullptr;
  size_t used_ = 0;
  size_t room_ = 0;
};

class SnapshotWriter {
 public:
  explicit SnapshotWriter(KeyGroups key_groups);

  // The records that follow are those of this table.
  void BeginTable(std::string_view description);
  RecordWriter& Records(uint32_t key_group) { return writers_[key_group - first_key_group_]; }
  std::unique_ptr<Snapshot> Finish();

 private:
  const uint32_t first_key_group_;
  std::unique_ptr<Snapshot> snapshot_;
  std::vector<RecordWriter> writers_;
};

}  // namespace millrace
