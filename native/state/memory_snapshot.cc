#include "state/memory_snapshot.h"

#include <algorithm>
#include <utility>

namespace millrace {
namespace {

constexpr size_t kLookAhead = 8;

}  // namespace

MemorySnapshot::MemorySnapshot(KeyGroups key_groups, std::shared_ptr<MemoryPool> lender,
                               std::shared_ptr<MemoryBudget> budget)
    : Snapshot(key_groups), lender_(std::move(lender)), loan_ended_(lender_->OpenLoan()) {
  if (budget) account_.emplace(std::move(budget), MemoryAccount::Use::kFixed);
}

MemorySnapshot::~MemorySnapshot() {
  if (capture_) capture_->Finish();
  *loan_ended_ = true;
}

SnapshotWriter& MemorySnapshot::AddTable(std::string description) {
  return tables_.emplace_back(std::move(description), key_groups(), pool_);
}

std::shared_ptr<Capture> MemorySnapshot::BeginCapture(Capture::Step step) {
  capture_ = std::make_shared<Capture>([this, step = std::move(step)] {
    const bool is_finished = step();
    if (account_) account_->Set(pool_.touched_bytes());
    return is_finished;
  });
  return capture_;
}

void MemorySnapshot::BeginSection(uint32_t key_group) {
  capture_->Finish();
  capture_->RethrowFailure();
  key_group_ = key_group;
  next_table_ = 0;
}

FrameKind MemorySnapshot::AppendPayload(std::string& frame) {
  if (!unread_.empty()) {
    AppendRecords(frame);
    return FrameKind::kRecords;
  }
  while (next_table_ < tables_.size()) {
    SnapshotWriter& table = tables_[next_table_++];
    unread_ = table.Records(key_group_).Finish();
    if (unread_.empty()) continue;
    frame += table.description();
    return FrameKind::kTable;
  }
  return FrameKind::kEnd;
}

void MemorySnapshot::AppendRecords(std::string& frame) {
  size_t room = kRecordsPerFrame;
  while (!unread_.empty()) {
    const size_t size = std::min(room, run_.size());
    frame += run_.substr(0, size);
    run_.remove_prefix(size);
    if (!run_.empty()) return;
    room -= size;
    run_ = NextRun(unread_.front());
    if (run_.empty()) {
      unread_ = unread_.subspan(1);
      taken_ = 0;
    }
  }
}

std::string_view MemorySnapshot::NextRun(RecordBlock& block) {
  const size_t left = block.borrowed.size();
  const size_t end = left == 0 ? block.bytes.size() : block.borrowed.back().at;
  if (taken_ < end || left == 0) {
    const size_t start = std::exchange(taken_, end);
    return block.bytes.substr(start, end - start);
  }
  if (left > kLookAhead) {
    const RecordBlock::Borrowed& ahead = block.borrowed[left - 1 - kLookAhead];
    PrefetchBlock(ahead.data, ahead.size);
  }
  const RecordBlock::Borrowed next = block.borrowed.back();
  block.borrowed = block.borrowed.first(left - 1);
  return {next.data, next.size};
}

}  // namespace millrace
