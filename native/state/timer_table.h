// The timers of one time domain, unique per key, namespace and time.
// Flink counterpart: one of the two queues of an InternalTimerService.
// Timers are grouped by time, so that a window's end with a million keys is one node of the queue.
#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <span>

#include "core/arena.h"
#include "state/member_set.h"
#include "state/table.h"

namespace millrace {

enum class TimeDomain : uint8_t { kEventTime, kProcessingTime };

// Timers of one time. The keys are valid until the batch ends.
struct DueTimers {
  int64_t time = 0;
  std::span<Key> keys;
  std::span<int64_t> namespaces;
};

class TimerTable final : public Table {
 public:
  TimerTable(TableSchema schema, const TableContext& context);

  // Does nothing if the timer is set already. Throws for a key of another subtask.
  void Register(const Key& key, int64_t name_space, int64_t time);
  // Does nothing if the timer is not set.
  void Delete(const Key& key, int64_t name_space, int64_t time);

  std::optional<int64_t> NextTime() const;
  // Removes and returns up to `limit` timers of the earliest time, if that is at or before `now`.
  // Call it until it gives no keys: timers that were set meanwhile then fire in their turn.
  DueTimers PopDue(int64_t now, uint32_t limit, Arena& arena);

 private:
  class NodeMemory final : public std::pmr::memory_resource {
   public:
    explicit NodeMemory(MemoryPool& pool) : pool_(pool) {}

   private:
    void* do_allocate(size_t size, size_t /*alignment*/) override { return pool_.Allocate(size); }
    void do_deallocate(void* node, size_t size, size_t /*alignment*/) override {
      pool_.Free(node, size);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }

    MemoryPool& pool_;
  };

  std::string_view record_kind() const override { return "timer"; }
  void Save(SnapshotWriter& out) const override;
  void Restore(RecordReader& in) override;

  // A member's key is the timer's key and namespace; its value is the key group.
  Key Identify(const Key& key, int64_t name_space);

  NodeMemory node_memory_;
  std::pmr::map<int64_t, MemberSet> by_time_;
  std::string identity_;
};

}  // namespace millrace
