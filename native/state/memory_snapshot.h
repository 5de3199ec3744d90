// A snapshot of tables that are all in memory.
// Fresh memory is the dearest part of a checkpoint, so long rows are not copied. They never change,
// and the store's pool keeps them for as long as the snapshot lives.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/memory_budget.h"
#include "state/capture.h"
#include "state/memory_pool.h"
#include "state/snapshot.h"
#include "state/snapshot_writer.h"

namespace millrace {

class MemorySnapshot final : public Snapshot {
 public:
  // Its copies count against `budget`, unless that is nullptr.
  MemorySnapshot(KeyGroups key_groups, std::shared_ptr<MemoryPool> lender,
                 std::shared_ptr<MemoryBudget> budget);
  MemorySnapshot(const MemorySnapshot&) = delete;
  MemorySnapshot& operator=(const MemorySnapshot&) = delete;
  ~MemorySnapshot() override;

  // For a table that holds something.
  SnapshotWriter& AddTable(std::string description);
  // `step` fills the writers. The first Read, or else the destructor, finishes the capture.
  std::shared_ptr<Capture> BeginCapture(Capture::Step step);

  bool empty() const override { return tables_.empty(); }

 private:
  void BeginSection(uint32_t key_group) override;
  FrameKind AppendPayload(std::string& frame) override;
  // Moves records to `frame` until it is full or the table ends.
  void AppendRecords(std::string& frame);
  // The block's next contiguous bytes, or none at its end.
  std::string_view NextRun(RecordBlock& block);

  const std::shared_ptr<MemoryPool> lender_;
  const std::shared_ptr<std::atomic<bool>> loan_ended_;
  MemoryPool pool_;
  std::optional<MemoryAccount> account_;
  std::deque<SnapshotWriter> tables_;
  std::shared_ptr<Capture> capture_;

  uint32_t key_group_ = 0;
  size_t next_table_ = 0;
  std::span<RecordBlock> unread_;  // Of the table before that.
  size_t taken_ = 0;               // Of the first one's own bytes.
  std::string_view run_;           // Records that did not fit the last frame.
};

}  // namespace millrace
