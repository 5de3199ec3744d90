// Takes a snapshot in one pass: a table's records come in any order, and each is appended to the
// blocks of its key group.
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
      return WriteAcrossBlocks(static_cast<const char*>(bytes), size);
    }
    CopyBytes(block_ + used_, bytes, size);
    used_ += size;
    room_ -= size;
  }
  void WriteCount(uint32_t count) { WriteRaw(&count, sizeof(count)); }
  void WriteLong(int64_t value) { WriteRaw(&value, sizeof(value)); }
  void WriteBytes(std::string_view bytes) {
    WriteCount(static_cast<uint32_t>(bytes.size()));
    WriteRaw(bytes.data(), bytes.size());
  }

  // Writes as WriteBytes does, but may borrow the bytes, and then returns true. The caller says so
  // when it retires them. Requires: they are in the store's pool, and never change.
  [[nodiscard]] bool Lend(std::string_view bytes) {
    if (!Borrows(bytes)) {
      WriteBytes(bytes);
      return false;
    }
    const auto size = static_cast<uint32_t>(bytes.size());
    WriteCount(size);
    if (room_ < sizeof(Snapshot::Borrowed)) BeginBlock();
    room_ -= sizeof(Snapshot::Borrowed);
    Store(block_ + used_ + room_,
          Snapshot::Borrowed{bytes.data(), size, static_cast<uint32_t>(used_)});
    return true;
  }
  static bool Borrows(std::string_view bytes) { return bytes.size() >= 64; }

 private:
  friend class SnapshotWriter;

  void BeginTable(std::string_view description);
  void WriteAcrossBlocks(const char* bytes, size_t size);
  void BeginBlock();
  void EndBlock();

  Snapshot& snapshot_;
  const size_t section_;
  std::string_view description_;  // Of the table, until its first record is written.
  // Copied bytes fill a block from its start, and the list of borrowed ones from its end.
  char* block_ = nullptr;
  size_t capacity_ = 0;
  size_t used_ = 0;
  size_t room_ = 0;
};

class SnapshotWriter {
 public:
  SnapshotWriter(KeyGroups key_groups, std::shared_ptr<MemoryPool> lender);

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
