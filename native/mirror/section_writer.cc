#include "mirror/section_writer.h"

#include <array>

#include "state/crc32c.h"

namespace millrace {
namespace {

constexpr size_t kRecordsFrame = size_t{64} << 10;

}  // namespace

SectionWriter::SectionWriter(uint32_t key_group, uint32_t max_parallelism) {
  AddChecked(BytesOf(std::array{kSectionMagic, kSnapshotVersion, key_group, max_parallelism}));
}

void SectionWriter::BeginTable(std::string_view description) {
  EndRecords();
  AddFrame(FrameKind::kTable, description);
}

void SectionWriter::AddRecords(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, kRecordsFrame - records_.size());
    records_ += part;
    bytes.remove_prefix(part.size());
    if (records_.size() == kRecordsFrame) EndRecords();
  }
}

void SectionWriter::Finish() {
  EndRecords();
  AddFrame(FrameKind::kEnd, {});
}

std::span<char> SectionWriter::Take(std::span<char> to) {
  const size_t size = finished_.copy(to.data(), to.size(), taken_);
  taken_ += size;
  if (taken_ == finished_.size()) {
    finished_.clear();
    taken_ = 0;
  }
  return to.subspan(size);
}

void SectionWriter::EndRecords() {
  if (!records_.empty()) AddFrame(FrameKind::kRecords, records_);
  records_.clear();
}

void SectionWriter::AddFrame(FrameKind kind, std::string_view payload) {
  AddChecked(
      BytesOf(std::array{static_cast<uint32_t>(kind), static_cast<uint32_t>(payload.size())}));
  AddChecked(payload);
  finished_ += BytesOf(checksum_);
}

void SectionWriter::AddChecked(std::string_view bytes) {
  checksum_ = ExtendCrc32c(checksum_, bytes);
  finished_ += bytes;
}

}  // namespace millrace
