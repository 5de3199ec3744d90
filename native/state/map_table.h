// A map per key and namespace, from bytes to a value. Flink counterpart: MapState.
// table.h says how to use it; Probe gives the handles on the maps, and Has says who is not empty.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "state/keyed_table.h"
#include "state/member_set.h"

namespace millrace {

// Whether map key `a` comes before `b`. A strict weak order.
using MapOrder = std::function<bool(std::string_view a, std::string_view b)>;

class MapTable : public KeyedTable {
 public:
  MapTable(TableSchema schema, const TableContext& context, MapOrder order = {});

  // Announces that the batch will look up `map_keys[i]` in `maps[i]`, and fetches them together.
  // Pairs whose map is nullptr are skipped.
  void Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> map_keys) const;

  // The entry, or nullptr.
  Member* Get(const KeyEntry* map, const Key& map_key) const { return Set(map).Find(map_key); }
  // An entry with a value of zeros and empty blobs. Requires: Get gives nullptr.
  Member* Add(KeyEntry* map, const Key& map_key);
  Member* GetOrAdd(KeyEntry* map, const Key& map_key) {
    Member* member = Get(map, map_key);
    return member != nullptr ? member : Add(map, map_key);
  }
  void Remove(KeyEntry* map, Member* member);
  void Clear(KeyEntry* map);

  // As in ValueTable. Requires: `member` was not removed.
  const char* Read(const Member* member) const { return MemberSet::ValueOf(member); }
  char* Write(Member* member) { return MemberSet::ValueOf(member); }
  std::string_view ReadBlob(const Member* member, uint32_t blob = 0) const {
    return BlobOf(Read(member), blob);
  }
  std::string_view WriteBlob(Member* member, uint32_t blob, std::string_view bytes) {
    return ReplaceBlob(Write(member), blob, bytes);
  }

  // The next entries of a walk that has seen `seen` of them; none at its end. The order is
  // arbitrary. Requires: nothing is added to this map or removed from it during the walk.
  std::span<Member* const> Scan(const KeyEntry* map, size_t seen) const {
    return Set(map).members().subspan(seen);
  }
  template <typename Visit>
  void ForEach(const KeyEntry* map, Visit visit) const {
    for (Member* member : Set(map).members()) visit(member);
  }

  // The entry that comes first in the table's order, or nullptr. Requires: the table has an order;
  // Add and Remove then take logarithmic time.
  Member* First(const KeyEntry* map) const { return Has(map) ? Set(map).members()[0] : nullptr; }

 protected:
  static MemberSet& Set(const KeyEntry* map) { return *reinterpret_cast<MemberSet*>(Payload(map)); }

 private:
  std::string_view record_kind() const override { return "map"; }
  void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const final;
  void SavePayload(const KeyEntry* entry, RecordWriter& out) const final;
  void RestorePayload(KeyEntry* entry, RecordReader& in) final;
  virtual Member* RestoreMember(KeyEntry* map, std::string_view map_key);

  // With an order, a map's array is a binary heap. Moves the member at `position` to its place.
  void Sift(MemberSet& set, uint32_t position) const;

  const MapOrder order_;
};

}  // namespace millrace
