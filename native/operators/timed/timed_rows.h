// Each key's rows in the order of their times, and of their arrival. Each row has a mark.
// Flink counterpart: a MapState from a time to a list of rows, or of pairs of a row and a Boolean.
// table.h says how to use it, and timed_row_format.h how it is stored.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operators/timed/timed_row_format.h"
#include "state/state_registry.h"

namespace millrace {

class TimedRows {
 public:
  struct Options {
    std::string name;
    Type key;
    Type row_type;
    int input = 0;
    bool has_marks = false;  // In Flink's state.
  };

  void Declare(StateRegistry& state, const Options& options);

  std::span<KeyEntry*> Probe(std::span<const Key> keys, Arena& arena) {
    return table_->Probe(keys, {}, arena);
  }

  static int64_t TimeOf(const Member* row) { return TimedRowKey::TimeOf(row->key()); }
  std::string_view Read(const Member* row) const { return table_->ReadBlob(row); }
  bool IsMarked(const Member* row) const { return HeaderOf(row).mark != 0; }
  void Mark(KeyEntry* rows, Member* row);

  // Returns whether the time had no row. A handle on one of its rows may then be another's.
  bool Append(KeyEntry* rows, int64_t time, std::string_view row, bool mark = false);
  // Requires: it is the oldest row of its time.
  void Remove(KeyEntry* rows, Member* row) { table_->Remove(rows, row); }
  void Clear(KeyEntry* rows) { table_->Clear(rows); }

  // Each gives nullptr if there is no such row.
  Member* First(KeyEntry* rows) { return table_->First(rows); }
  Member* FirstFrom(KeyEntry* rows, int64_t time);
  Member* NewestAt(KeyEntry* rows, int64_t time) { return Get(rows, {time, TimedRowKey::kNewest}); }

  // Calls `visit(row, is_newest)`, which may remove that row and older ones, and returns whether
  // there was any. Requires: none of the time's rows was removed.
  template <typename Visit>
  bool ForEachAt(KeyEntry* rows, int64_t time, Visit visit) {
    Member* newest = NewestAt(rows, time);
    if (newest == nullptr) return false;
    const uint32_t count = HeaderOf(newest).count;
    for (uint32_t turn = 0; turn + 1 < count; ++turn) visit(Require(rows, {time, turn}), false);
    visit(newest, true);
    return true;
  }

  // Calls `visit(row)` for the times from `first` to `last`. It must not change the rows, but for
  // their marks. `make_room` is called as for ShedIfCrowded.
  template <typename Visit, typename MakeRoom>
  void ForEachBetween(KeyEntry* rows, int64_t first, int64_t last, Visit visit,
                      MakeRoom make_room) {
    std::string from(TimedRowKey(first, 0).bytes());
    for (size_t count = kFirstPage;; count = std::min(2 * count, kLongestPage)) {
      table_->ReadFrom(rows, from, count, page_);
      for (Member* row : page_) {
        if (TimeOf(row) > last) return;
        visit(row);
      }
      if (page_.size() < count) return;
      from.assign(page_.back()->key()).push_back('\0');
      ShedIfCrowded(make_room);
    }
  }

  // If too many rows were read from disk, calls `make_room`, and then ends the life of all rows.
  template <typename MakeRoom>
  void ShedIfCrowded(MakeRoom make_room) {
    if (!table_->IsCrowded()) return;
    make_room();
    table_->Shed();
  }

 private:
  static constexpr size_t kFirstPage = 4;
  static constexpr size_t kLongestPage = 256;

  TimedRowHeader HeaderOf(const Member* row) const {
    return Load<TimedRowHeader>(table_->Read(row));
  }
  Member* Get(KeyEntry* rows, const TimedRowKey& key) {
    return table_->Get(rows, Key::Of(key.bytes()));
  }
  Member* Require(KeyEntry* rows, const TimedRowKey& key);
  void Write(KeyEntry* rows, Member* member, TimedRowHeader header, std::string_view row);

  SortedMapTable* table_ = nullptr;
  std::vector<Member*> page_;
};

}  // namespace millrace
