// A multiset of rows per key, for inputs that are nearly all insertions. Flink counterpart: a
// MapState from row to count. Appending neither hashes the row nor looks for an equal one, in
// memory or in the tier, so equal rows may be several members. A key's rows are merged and indexed
// when one of them is first looked up, or when they turn out to repeat.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "state/map_table.h"

namespace millrace {

class MultisetTable final : private MapTable {
 public:
  // Requires: the value's fixed part starts with four bytes for the count, and it has no blobs.
  MultisetTable(TableSchema schema, TableContext& context);

  using MapTable::Find;
  using MapTable::ForEach;
  using MapTable::Has;
  using MapTable::is_whole;
  using MapTable::IsCrowded;
  using MapTable::NextPage;
  using MapTable::Prefetch;
  using MapTable::Probe;
  using MapTable::Read;
  using MapTable::Shed;
  using MapTable::Write;

  // Adds one copy of `row`. Under TTL, that renews all its copies.
  void Append(KeyEntry* set, std::string_view row);
  // Whether that reads nothing, as long as no row of the set is looked up.
  bool AppendsBlindly(const KeyEntry* set) const {
    const Map& map = MapOf(set);
    if (map.may_repeat) return true;
    return !has_ttl() && (map.is_partial ? map.set.size() : map.set.index().size()) == 0;
  }
  // As Append, and returns the one member that stands for all copies.
  Member* Merge(KeyEntry* set, std::string_view row);
  // Removes one copy, if there is any. Takes constant time, amortised.
  void RemoveOne(KeyEntry* set, std::string_view row);

  // How many copies of its key a member stands for.
  uint32_t Count(const Member* member) const { return Load<uint32_t>(Read(member)); }

 private:
  friend class StateRegistry;

  std::string_view record_kind() const override { return "multiset"; }
  void RestoreMember(KeyEntry* set, RecordReader& in) override;
};

}  // namespace millrace
