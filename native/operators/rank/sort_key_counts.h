// For each partition, its sort keys in order, and how many rows have each. Such rows are a group.
// Flink counterparts: the "sorted-map" of RetractableTopNFunction, and the keys of TopNBuffer.
// A group's key is its ordinal (SortOrder), its fixed part the count, and its blob the sort key of
// the row that started it. A header may come before the groups.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/host.h"
#include "operators/rank/lease.h"
#include "state/state_registry.h"

namespace millrace {

class SortKeyCounts {
 public:
  // Its blob is a Lease, and its count is that of all rows, where the operator keeps one.
  static constexpr std::string_view kHeaderKey{"\0", 1};
  static constexpr ValueShape kShape = {.fixed_size = 8, .blob_count = 1};

  // Completes the schema, whose TTL is that of a partition as a whole.
  SortKeyCounts(StateRegistry& state, TableSchema schema);

  // Comes first in each batch.
  std::span<KeyEntry*> Probe(std::span<const Key> keys, Host& host, Arena& arena);
  void Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> ordinals) {
    table_.Prefetch(maps, ordinals);
  }

  // The header, or nullptr if there is none, it has expired, or it was written before `since`.
  Member* Header(KeyEntry* map, int64_t since = INT64_MIN);
  // Leaves only a header, with a count of 0.
  Member* Reset(KeyEntry* map);
  // Starts the TTL again, for no groups if it had passed. Requires: there is a TTL.
  void Touch(KeyEntry* map);

  // Each of these gives a group, or nullptr.
  Member* Get(KeyEntry* map, const Key& ordinal) { return table_.Get(map, ordinal); }
  Member* First(KeyEntry* map);
  Member* Next(KeyEntry* map, Member* group) { return table_.Next(map, group); }
  Member* Last(KeyEntry* map);

  int64_t Count(const Member* member) const { return Load<int64_t>(table_.Read(member)); }
  std::string_view SortKey(const Member* group) const { return table_.ReadBlob(group); }

  // How many rows come before the group, unless they are more than `limit`. Requires: within a
  // batch, it is asked about each group before or after its count changes, with one limit per map.
  std::optional<int64_t> RowsBefore(KeyEntry* map, const Member* group, int64_t limit);

  // Adds to the group, which it starts if need be.
  Member* Add(KeyEntry* map, const Key& ordinal, std::string_view sort_key, int64_t rows = 1);
  void Change(KeyEntry* map, Member* member, int64_t rows) {
    Store(table_.Write(map, member), Count(member) + rows);
  }
  // Removes the group with its last row.
  void Subtract(KeyEntry* map, Member* group);
  void Remove(KeyEntry* map, Member* group) { table_.Remove(map, group); }

  // Call it at each step of a walk.
  void CheckCancelled() {
    if (++steps_ == 0) host_->CheckCancelled();
  }

 private:
  // Where a walk of this batch passed its limit. Later groups need none.
  struct Cutoff {
    const KeyEntry* map;
    std::string_view ordinal;
  };

  void WriteLease(KeyEntry* map, Member* header, const Lease& lease);

  const StateRegistry& state_;
  const int64_t ttl_;
  SortedMapTable& table_;
  Host* host_ = nullptr;
  uint16_t steps_ = 0;
  std::array<Cutoff, 64> cutoffs_ = {};
};

}  // namespace millrace
