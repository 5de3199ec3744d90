// Collects one table's part of a snapshot: its records come in any order, and each is appended to
// the blocks of its key group.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/key.h"
#include "state/memory_pool.h"

namespace millrace {

struct RecordBlock {
  // Bytes of the store that belong before position `at` of the block's own.
  struct Borrowed {
    const char* data;
    uint32_t size;
    uint32_t at;
  };

  std::string_view bytes;
  std::span<const Borrowed> borrowed;  // The last one first.
};

// Writes the records of one table and key group.
class RecordWriter {
 public:
  explicit RecordWriter(MemoryPool& pool) : pool_(&pool) {}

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
    if (room_ < sizeof(RecordBlock::Borrowed)) BeginBlock();
    room_ -= sizeof(RecordBlock::Borrowed);
    Store(block_ + used_ + room_,
          RecordBlock::Borrowed{bytes.data(), size, static_cast<uint32_t>(used_)});
    return true;
  }
  static bool Borrows(std::string_view bytes) { return bytes.size() >= 64; }

  // Requires: nothing more is written.
  std::span<RecordBlock> Finish();

 private:
  void WriteAcrossBlocks(const char* bytes, size_t size);
  void BeginBlock();
  void EndBlock();

  // Copied bytes fill a block from its start, and the list of borrowed ones from its end.
  char* block_ = nullptr;
  size_t capacity_ = 0;
  size_t used_ = 0;
  size_t room_ = 0;
  MemoryPool* pool_;
  std::vector<RecordBlock> blocks_;
};

class SnapshotWriter {
 public:
  SnapshotWriter(std::string description, const KeyGroups& key_groups, MemoryPool& pool);

  const std::string& description() const { return description_; }
  RecordWriter& Records(uint32_t key_group) { return writers_[key_group - first_key_group_]; }

 private:
  const std::string description_;
  const uint32_t first_key_group_;
  std::vector<RecordWriter> writers_;
};

}  // namespace millrace
