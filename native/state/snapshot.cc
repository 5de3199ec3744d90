#include "state/snapshot.h"

#include <algorithm>

#include "core/errors.h"
#include "state/crc32c.h"

namespace millrace {

Snapshot::Snapshot(KeyGroups key_groups) : key_groups_(key_groups), sections_(key_groups.count()) {}

bool Snapshot::empty() const {
  return std::ranges::all_of(sections_, [](const auto& frames) { return frames.empty(); });
}

std::string_view Snapshot::Read(uint32_t key_group, size_t limit) {
  MILLRACE_CHECK(key_group >= key_groups_.first && key_group <= key_groups_.last,
                 "a snapshot was asked for a key group that it does not have");
  while (pending_.empty()) {
    if (!Advance(key_group)) return {};
  }
  const std::string_view piece = pending_.substr(0, limit);
  pending_.remove_prefix(piece.size());
  return piece;
}

bool Snapshot::Advance(uint32_t key_group) {
  const std::vector<Frame>& frames = sections_[key_group - key_groups_.first];
  const auto set_framing = [&](std::initializer_list<uint32_t> words) {
    std::ranges::copy(words, framing_.begin());
    pending_ = {reinterpret_cast<const char*>(framing_.data()), 4 * words.size()};
  };
  const size_t piece = next_piece_++;
  if (piece == 0) {
    checksum_ = 0;
    set_framing({kSectionMagic, kSnapshotVersion, key_group, key_groups_.max_parallelism});
  } else {
    const size_t position = (piece - 1) / 3;
    if (position > frames.size()) {
      next_piece_ = 0;
      return false;
    }
    const Frame frame = position < frames.size() ? frames[position] : Frame{FrameKind::kEnd, {}};
    if (piece % 3 == 1) {
      set_framing({static_cast<uint32_t>(frame.kind), static_cast<uint32_t>(frame.payload.size())});
    } else if (piece % 3 == 2) {
      pending_ = frame.payload;
    } else {
      set_framing({checksum_});
      return true;
    }
  }
  checksum_ = ExtendCrc32c(checksum_, pending_);
  return true;
}

}  // namespace millrace
