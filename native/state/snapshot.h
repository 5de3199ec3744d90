// The bytes of a snapshot: a section per key group, each of which restores by itself.
// Threading: one thread at a time, which need not be the task's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "state/key.h"
#include "state/memory_pool.h"

namespace millrace {

class Snapshot {
 public:
  // Whether no table holds anything.
  bool empty() const;

  // Copies the next bytes of the key group's section, and returns how many: fewer than fit only at
  // the section's end. Requires: each section is read once, to its end, before the next.
  size_t Read(uint32_t key_group, std::span<char> to);

 private:
  friend class RecordWriter;
  friend class SnapshotWriter;

  // Records of one table. A record may continue in the next block.
  struct Block {
    char* data;
    uint32_t size;
    uint32_t table;
  };

  Snapshot(KeyGroups key_groups, std::string catalog);

  // Makes `pending_` the section's next piece. False at its end.
  bool Advance(uint32_t key_group);

  const KeyGroups key_groups_;
  const std::string catalog_;
  MemoryPool pool_;
  std::vector<std::vector<Block>> sections_;

  size_t next_piece_ = 0;
  std::string_view pending_;
  std::string framing_;
};

// Where a section is restored from.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills `to` and returns true, or returns false if the bytes end before that.
  virtual bool Read(std::span<char> to) = 0;
};

}  // namespace millrace
