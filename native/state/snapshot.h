// The bytes of a snapshot: a section per key group, each of which restores by itself.
// Threading: one thread at a time, which need not be the task's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "state/key.h"
#include "state/memory_pool.h"
#include "state/snapshot_format.h"

namespace millrace {

class Snapshot {
 public:
  // Whether no table holds anything.
  bool empty() const;

  // The next 1 to `limit` bytes of the key group's section, valid until the next call; or none at
  // its end. Requires: each section is read to its end before the next.
  std::string_view Read(uint32_t key_group, size_t limit);

 private:
  friend class RecordWriter;
  friend class SnapshotWriter;

  struct Frame {
    FrameKind kind;
    std::string_view payload;
  };

  explicit Snapshot(KeyGroups key_groups);

  // Makes `pending_` the section's next piece. False at its end.
  bool Advance(uint32_t key_group);

  const KeyGroups key_groups_;
  MemoryPool pool_;
  std::vector<std::vector<Frame>> sections_;  // Without their closing frames.

  // A section's pieces are its preamble, and then each frame's header, payload and checksum.
  size_t next_piece_ = 0;
  std::string_view pending_;
  std::array<uint32_t, 4> framing_{};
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
