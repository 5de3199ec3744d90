#include "state/snapshot.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.h"
#include "state/crc32c.h"

namespace millrace {
namespace {

constexpr size_t kRecordsFrame = size_t{64} << 10;
constexpr size_t kFrameHeader = 8;
constexpr size_t kLookAhead = 8;

}  // namespace

Snapshot::Snapshot(KeyGroups key_groups, std::shared_ptr<MemoryPool> lender)
    : key_groups_(key_groups), lender_(std::move(lender)), sections_(key_groups.count()) {
  loan_ended_ = lender_->OpenLoan();
}

bool Snapshot::empty() const {
  return std::ranges::all_of(sections_, [](const auto& blocks) { return blocks.empty(); });
}

std::string_view Snapshot::Read(uint32_t key_group, size_t limit) {
  MILLRACE_CHECK(key_group >= key_groups_.first && key_group <= key_groups_.last,
                 "a snapshot was asked for a key group that it does not have");
  if (pending_.empty()) {
    switch (progress_) {
      case Progress::kBeforeSection:
        BeginSection(key_group);
        break;
      case Progress::kInSection:
        NextFrame(sections_[key_group - key_groups_.first]);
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

void Snapshot::BeginSection(uint32_t key_group) {
  const std::array preamble = {kSectionMagic, kSnapshotVersion, key_group,
                               key_groups_.max_parallelism};
  Store(Room(sizeof(preamble)), preamble);
  pending_ = {frame_.data(), sizeof(preamble)};
  checksum_ = ExtendCrc32c(0, pending_);
  next_block_ = 0;
  progress_ = Progress::kInSection;
}

void Snapshot::NextFrame(std::span<Block> blocks) {
  const FrameKind kind = next_block_ < blocks.size() ? blocks[next_block_].kind : FrameKind::kEnd;
  size_t size = 0;
  if (kind == FrameKind::kRecords) {
    size = TakeRecords(blocks, {Room(kRecordsFrame) + kFrameHeader, kRecordsFrame});
  } else if (kind == FrameKind::kTable) {
    const std::string_view description = blocks[next_block_++].bytes;
    size = description.copy(Room(description.size()) + kFrameHeader, description.size());
  } else {
    progress_ = Progress::kAfterSection;
  }
  Store(frame_.data(), std::array{static_cast<uint32_t>(kind), static_cast<uint32_t>(size)});
  checksum_ = ExtendCrc32c(checksum_, {frame_.data(), kFrameHeader + size});
  Store(frame_.data() + kFrameHeader + size, checksum_);
  pending_ = {frame_.data(), kFrameHeader + size + sizeof(checksum_)};
}

char* Snapshot::Room(size_t payload_size) {
  frame_.resize(std::max(frame_.size(), kFrameHeader + payload_size + sizeof(checksum_)));
  return frame_.data();
}

size_t Snapshot::TakeRecords(std::span<Block> blocks, std::span<char> to) {
  size_t filled = 0;
  while (next_block_ < blocks.size() && blocks[next_block_].kind == FrameKind::kRecords) {
    if (run_.size() > to.size() - filled) {
      run_.remove_prefix(run_.copy(to.data() + filled, to.size() - filled));
      return to.size();
    }
    CopyBytes(to.data() + filled, run_.data(), run_.size());
    filled += run_.size();
    run_ = NextRun(blocks[next_block_]);
    if (run_.empty()) {
      ++next_block_;
      taken_ = 0;
    }
  }
  return filled;
}

std::string_view Snapshot::NextRun(Block& block) {
  const size_t left = block.borrowed.size();
  const size_t end = left == 0 ? block.bytes.size() : block.borrowed.back().at;
  if (taken_ < end || left == 0) {
    const size_t start = std::exchange(taken_, end);
    return block.bytes.substr(start, end - start);
  }
  if (left > kLookAhead) {
    const Borrowed& ahead = block.borrowed[left - 1 - kLookAhead];
    PrefetchBlock(ahead.data, ahead.size);
  }
  const Borrowed next = block.borrowed.back();
  block.borrowed = block.borrowed.first(left - 1);
  return {next.data, next.size};
}

}  // namespace millrace
