#include "state/snapshot.h"

#include <array>

#include "core/errors.h"
#include "state/crc32c.h"

namespace millrace {
namespace {

constexpr size_t kFrameHeader = 8;

}  // namespace

std::string_view Snapshot::Read(uint32_t key_group, size_t limit) {
  MILLRACE_CHECK(key_group >= key_groups_.first && key_group <= key_groups_.last,
                 "a snapshot was asked for a key group that it does not have");
  if (pending_.empty()) {
    switch (progress_) {
      case Progress::kBeforeSection:
        BeginSection(key_group);
        WritePreamble(key_group);
        break;
      case Progress::kInSection:
        WriteFrame();
        break;
      case Progress::kAfterSection:
        progress_ = Progress::kBeforeSection;
        break;
    }
  }
  const std::string_view piece = pending_.substr(0, limit);
  pending_.remove_prefix(piece.size());
  return piece;
}

void Snapshot::WritePreamble(uint32_t key_group) {
  frame_.clear();
  AppendWord(std::array{kSectionMagic, kSnapshotVersion, key_group, key_groups_.max_parallelism},
             frame_);
  checksum_ = ExtendCrc32c(0, frame_);
  pending_ = frame_;
  progress_ = Progress::kInSection;
}

void Snapshot::WriteFrame() {
  frame_.resize(kFrameHeader);
  const FrameKind kind = AppendPayload(frame_);
  if (kind == FrameKind::kEnd) progress_ = Progress::kAfterSection;
  const auto size = static_cast<uint32_t>(frame_.size() - kFrameHeader);
  Store(frame_.data(), std::array{static_cast<uint32_t>(kind), size});
  checksum_ = ExtendCrc32c(checksum_, frame_);
  AppendWord(checksum_, frame_);
  pending_ = frame_;
}

}  // namespace millrace
