// The bytes of a snapshot: a section per key group, each of which restores by itself.
// Fresh memory is the dearest part of a checkpoint, so long rows are not copied. They never change,
// and the store's pool keeps them for as long as the snapshot lives.
// Threading: one thread at a time, which need not be the task's.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/key.h"
#include "state/memory_pool.h"
#include "state/snapshot_format.h"

namespace millrace {

class Snapshot {
 public:
  ~Snapshot() { *loan_ended_ = true; }

  // Whether no table holds anything.
  bool empty() const;

  // The next 1 to `limit` bytes of the key group's section, valid until the next call; or none at
  // its end. Requires: each section is read once, to its end, before the next.
  std::string_view Read(uint32_t key_group, size_t limit);

 private:
  friend class RecordWriter;
  friend class SnapshotWriter;

  // Bytes of the store that belong before position `at` of a block's own.
  struct Borrowed {
    const char* data;
    uint32_t size;
    uint32_t at;
  };

  // A table's description, or some of its records.
  struct Block {
    FrameKind kind;
    std::string_view bytes;
    std::span<const Borrowed> borrowed;  // The last one first.
  };

  Snapshot(KeyGroups key_groups, std::shared_ptr<MemoryPool> lender);

  // Each of these two sets `pending_`.
  void BeginSection(uint32_t key_group);
  void NextFrame(std::span<Block> blocks);
  // The start of `frame_`, which then fits such a payload.
  char* Room(size_t payload_size);
  // The block's next contiguous bytes, or none at its end.
  std::string_view NextRun(Block& block);
  // Moves records from `blocks` to `to` until it is full or the table ends. Returns their size.
  size_t TakeRecords(std::span<Block> blocks, std::span<char> to);

  const KeyGroups key_groups_;
  const std::shared_ptr<MemoryPool> lender_;
  std::shared_ptr<std::atomic<bool>> loan_ended_;
  MemoryPool pool_;
  std::vector<std::vector<Block>> sections_;

  enum class Progress : uint8_t { kBeforeSection, kInSection, kAfterSection };
  Progress progress_ = Progress::kBeforeSection;
  size_t next_block_ = 0;
  size_t taken_ = 0;      // Of that block's own bytes.
  std::string_view run_;  // Records that did not fit the last frame.
  std::string frame_;
  std::string_view pending_;  // Of `frame_`.
  uint32_t checksum_ = 0;
};

// Where a section is restored from.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills `to` and returns true, or returns false if the bytes end before that.
  virtual bool Read(std::span<char> to) = 0;
};

}  // namespace millrace
