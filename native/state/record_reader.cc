#include "state/record_reader.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "state/crc32c.h"

namespace millrace {

RecordReader::RecordReader(ByteSource& source, uint32_t key_group, uint32_t max_parallelism)
    : source_(source), key_group_(key_group) {
  std::array<uint32_t, 4> preamble{};
  Fill(preamble.data(), sizeof(preamble));
  const auto [magic, version, stored_key_group, stored_max_parallelism] = preamble;
  if (magic != kSectionMagic || version == 0) Refuse("is corrupt: it does not start as a section");
  if (version > kSnapshotVersion) Refuse(NewerVersionProblem(version));
  ReadFrame();
  if (stored_key_group != key_group) {
    Refuse("is corrupt: it holds key group " + std::to_string(stored_key_group));
  }
  if (stored_max_parallelism != max_parallelism) {
    Refuse(OtherMaxParallelismProblem(stored_max_parallelism, max_parallelism));
  }
}

std::optional<std::string> RecordReader::NextTable() {
  if (kind_ == FrameKind::kEnd) return std::nullopt;
  if (kind_ != FrameKind::kTable) Refuse("is corrupt: a frame is out of place");
  std::string description = frame_;
  ReadFrame();
  return description;
}

bool RecordReader::HasRecords() {
  while (kind_ == FrameKind::kRecords && unread_.empty()) ReadFrame();
  return kind_ == FrameKind::kRecords;
}

std::string RecordReader::ReadKey() {
  const std::string_view key = ReadBytes();
  if (key.empty() || key.size() % 8 != 0) Refuse("is corrupt: a key is not a binary row");
  return std::string(key);
}

void RecordReader::Refuse(const std::string& problem) const {
  throw UserError("java.io.IOException", "The Millrace snapshot of key group " +
                                             std::to_string(key_group_) + " " + problem + ".");
}

void RecordReader::Fill(void* to, size_t size) {
  const std::span<char> bytes(static_cast<char*>(to), size);
  if (size != 0 && !source_.Read(bytes)) Refuse("is truncated");
  bytes_read_ += size;
  checksum_ = ExtendCrc32c(checksum_, {bytes.data(), size});
}

void RecordReader::ReadFrame() {
  std::array<uint32_t, 2> header{};
  Fill(header.data(), sizeof(header));
  const auto [kind, size] = header;
  if (size > kLargestFrame) Refuse("is corrupt: a frame is too long");
  frame_.resize(size);
  Fill(frame_.data(), size);
  const uint32_t expected = checksum_;
  uint32_t stored = 0;
  Fill(&stored, sizeof(stored));
  if (stored != expected) Refuse("is corrupt: a checksum does not match");
  checksum_ = expected;
  kind_ = static_cast<FrameKind>(kind);
  unread_ = kind_ == FrameKind::kRecords ? frame_ : std::string_view();
}

std::string_view RecordReader::ReadAcrossFrames(size_t size) {
  joined_.clear();
  while (joined_.size() < size) {
    if (!HasRecords()) Refuse("is corrupt: a record is cut short");
    const size_t part = std::min(size - joined_.size(), unread_.size());
    joined_.append(unread_.substr(0, part));
    unread_.remove_prefix(part);
  }
  return joined_;
}

}  // namespace millrace
