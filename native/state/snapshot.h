// The bytes of a snapshot: a section per key group, each of which restores by itself.
// Threading: one thread at a time, which need not be the task's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "state/key.h"
#include "state/snapshot_format.h"

namespace millrace {

class Snapshot {
 public:
  virtual ~Snapshot() = default;

  // Whether no table holds anything.
  virtual bool empty() const = 0;

  // The next 1 to `limit` bytes of the key group's section, valid until the next call; or none at
  // its end. Requires: each section is read once, to its end, before the next.
  std::string_view Read(uint32_t key_group, size_t limit);

 protected:
  static constexpr size_t kRecordsPerFrame = size_t{64} << 10;  // In bytes.

  explicit Snapshot(KeyGroups key_groups) : key_groups_(key_groups) {}

  const KeyGroups& key_groups() const { return key_groups_; }

 private:
  virtual void BeginSection(uint32_t key_group) = 0;
  // Appends the payload of the section's next frame.
  virtual FrameKind AppendPayload(std::string& frame) = 0;

  // Each of these two sets `pending_`.
  void WritePreamble(uint32_t key_group);
  void WriteFrame();

  const KeyGroups key_groups_;
  enum class Progress : uint8_t { kBeforeSection, kInSection, kAfterSection };
  Progress progress_ = Progress::kBeforeSection;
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
