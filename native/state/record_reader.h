// Reads one key group's section of a snapshot. No byte is handed out before its frame's checksum
// has been verified.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "state/snapshot.h"

namespace millrace {

class RecordReader {
 public:
  RecordReader(ByteSource& source, uint32_t key_group, uint32_t max_parallelism);

  // The description of the table whose records follow, or nothing at the section's end.
  // Requires: no records are left.
  std::optional<std::string> NextTable();
  bool HasRecords();
  // From the source, so a frame at a time.
  size_t bytes_read() const { return bytes_read_; }
  // Whether each value of the current table starts with the time of its last write.
  bool has_stamps() const { return has_stamps_; }
  void set_has_stamps(bool has_stamps) { has_stamps_ = has_stamps; }

  // What these return is valid until the next call.
  std::string_view ReadRaw(size_t size) {
    if (size > unread_.size()) [[unlikely]] {
      return ReadAcrossFrames(size);
    }
    const std::string_view bytes = unread_.substr(0, size);
    unread_.remove_prefix(size);
    return bytes;
  }
  std::string_view ReadBytes() { return ReadRaw(ReadCount()); }
  uint32_t ReadCount() { return Load<uint32_t>(ReadRaw(4).data()); }
  int64_t ReadLong() { return Load<int64_t>(ReadRaw(8).data()); }
  std::string ReadKey();

  // Throws an IOException that names the key group and the `problem`, such as "is truncated".
  [[noreturn]] void Refuse(const std::string& problem) const;

 private:
  void Fill(void* to, size_t size);
  void ReadFrame();
  std::string_view ReadAcrossFrames(size_t size);

  ByteSource& source_;
  const uint32_t key_group_;
  size_t bytes_read_ = 0;
  uint32_t checksum_ = 0;
  bool has_stamps_ = false;
  FrameKind kind_ = FrameKind::kEnd;
  std::string frame_;
  std::string_view unread_;  // Of a frame of records.
  std::string joined_;
};

}  // namespace millrace
