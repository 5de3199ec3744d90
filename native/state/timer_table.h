// The timers of one time domain, unique per key, namespace and time.
// Flink counterpart: one of the two queues of an InternalTimerService.
// Timers are grouped by time, so that a window's end with a million keys is one node of the queue.
// The tier has each key group's timers by time, and they are read a page ahead of firing. Setting
// or deleting a timer reads nothing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/arena.h"
#include "state/member_set.h"
#include "state/pool_resource.h"
#include "state/table.h"

namespace millrace {

enum class TimeDomain : uint8_t { kEventTime, kProcessingTime };

// Timers of one time. The keys are valid until the batch ends.
struct DueTimers {
  int64_t time = 0;
  std::span<Key> keys;
  std::span<int64_t> namespaces;
};

// The same of any times, in their order.
struct TimerBatch {
  std::span<Key> keys;
  std::span<int64_t> namespaces;
  std::span<int64_t> times;
};

class TimerTable final : public Table {
 public:
  TimerTable(TableSchema schema, TableContext& context);

  // Does nothing if the timer is set already. Throws for a key of another subtask.
  void Register(const Key& key, int64_t name_space, int64_t time);
  // Does nothing if the timer is not set.
  void Delete(const Key& key, int64_t name_space, int64_t time);

  std::optional<int64_t> NextTime();
  // Removes and returns up to `limit` timers of the earliest time, if that is at or before `now`.
  // Call it until it gives no keys: timers that were set meanwhile then fire in their turn.
  DueTimers PopDue(int64_t now, uint32_t limit, Arena& arena);
  // The same across times, so a key may repeat. Requires: no timer, when it fires, sets or deletes
  // one that is due.
  TimerBatch PopBatch(int64_t now, uint32_t limit, Arena& arena);

  std::string_view record_kind() const override { return "timer"; }

 private:
  // The timers of one time. A member's key is a timer's key and namespace; its value is the key
  // group.
  struct Moment {
    MemberSet timers;
    bool has_changes = false;
  };

  bool empty() const override { return by_time_.empty(); }
  void BeginSave(SnapshotWriter& out) override;
  void Restore(RecordReader& in, const EndBatchCall& end_batch) override;
  void BeginCaching(bool tier_has_records) override;
  void BeginWriteBack() override;
  void WriteBack(uint32_t key_group) override;
  void Forget() override;

  uint32_t KeyGroupOf(const Key& key) const;
  Key Identify(const Key& key, int64_t name_space);
  Member* Add(Moment& moment, const Key& identity, uint32_t key_group);
  void Remove(Moment& moment, int64_t time, const Member* timer);
  void Change(TierChange::Kind kind, uint32_t key_group, int64_t time, std::string_view identity);

  // Whether the tier may have timers of this time that are not in memory.
  bool IsUnread(uint32_t key_group, int64_t time) const;
  // `from` is a key in the tier, or empty if all the group's timers are in memory.
  void SetUnread(uint32_t key_group, std::string from);
  void Rewind(uint32_t key_group, int64_t time);
  void ReadPage(uint32_t key_group);

  PoolResource node_memory_;
  std::pmr::map<int64_t, Moment> by_time_;
  std::string identity_;

  // For each key group: all its timers before this key of the tier are in memory.
  std::vector<std::string> unread_from_;
  std::set<std::pair<int64_t, uint32_t>> unread_groups_;  // With the times of those keys.
  // During a write-back, each key group's new timers with their times.
  std::vector<std::vector<std::pair<int64_t, const Member*>>> unwritten_;
  std::string tier_key_;
};

}  // namespace millrace
