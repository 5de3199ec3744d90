#include "state/map_table.h"

#include <algorithm>
#include <utility>

#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {
namespace {

// How many members ahead a walk fetches.
constexpr size_t kLookAhead = 8;

}  // namespace

MapTable::MapTable(TableSchema schema, const TableContext& context, MapOrder order)
    : KeyedTable(std::move(schema), context), order_(std::move(order)) {
  set_payload_size(sizeof(MemberSet));
}

void MapTable::Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> map_keys) const {
  for (size_t i = 0; i < maps.size(); ++i) {
    if (maps[i] != nullptr) Set(maps[i]).index().PrefetchSlot(map_keys[i].hash);
  }
  for (size_t i = 0; i < maps.size(); ++i) {
    if (maps[i] == nullptr) continue;
    const MemberSet& set = Set(maps[i]);
    if (set.index().size() != 0) {
      set.index().PrefetchEntry(map_keys[i].hash);
    } else {
      for (const Member* member : set.members()) __builtin_prefetch(member);
    }
  }
}

Member* MapTable::Add(KeyEntry* map, const Key& map_key) {
  Member* member = MemberSet::NewMember(map_key.bytes(), value_size(), pool());
  MemberSet& set = Set(map);
  set.Add(member, map_key.hash, pool());
  if (order_) Sift(set, set.size() - 1);
  MarkPresent(map);
  return member;
}

void MapTable::Remove(KeyEntry* map, Member* member) {
  MemberSet& set = Set(map);
  const uint32_t position = MemberSet::PositionOf(member);
  set.Remove(member, pool());
  if (order_ && position < set.size()) Sift(set, position);
  RetireBlobs(Read(member));
  MemberSet::RetireMember(member, value_size(), pool());
  if (set.size() == 0) MarkAbsent(map);
}

void MapTable::Clear(KeyEntry* map) {
  ForEach(map, [&](const Member* member) {
    RetireBlobs(Read(member));
    MemberSet::RetireMember(member, value_size(), pool());
  });
  Set(map).Clear(pool());
  MarkAbsent(map);
}

void MapTable::Sift(MemberSet& set, uint32_t position) const {
  const auto before = [&](size_t a, size_t b) {
    return order_(set.members()[a]->key(), set.members()[b]->key());
  };
  for (; position > 0 && before(position, (position - 1) / 2); position = (position - 1) / 2) {
    set.Swap(position, (position - 1) / 2);
  }
  for (uint32_t child = 2 * position + 1; child < set.size(); child = 2 * position + 1) {
    if (child + 1 < set.size() && before(child + 1, child)) ++child;
    if (!before(child, position)) return;
    set.Swap(position, child);
    position = child;
  }
}

void MapTable::PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const {
  for (const KeyEntry* entry : entries) {
    if (!Has(entry)) continue;
    const auto members = Set(entry).members();
    __builtin_prefetch(access == Access::kUpdate ? &members.back() : &members.front());
  }
  if (access == Access::kUpdate) return;
  for (const KeyEntry* entry : entries) {
    if (!Has(entry)) continue;
    const auto members = Set(entry).members();
    for (const Member* member : members.first(std::min(members.size(), kLookAhead))) {
      PrefetchBlock(member, 64);
    }
  }
}

void MapTable::SavePayload(const KeyEntry* entry, RecordWriter& out) const {
  const auto members = Set(entry).members();
  out.WriteCount(static_cast<uint32_t>(members.size()));
  for (size_t i = 0; i < members.size(); ++i) {
    const std::string_view key = members[i]->key();
    if (i + kLookAhead < members.size()) {
      // The members of one map are of much the same size, which says where the value lies.
      const auto* ahead = reinterpret_cast<const char*>(members[i + kLookAhead]);
      __builtin_prefetch(ahead);
      __builtin_prefetch(ahead + sizeof(Member) + key.size());
    }
    if (out.Lend(key)) MemberSet::MarkLent(members[i]);
    SaveValue(Read(members[i]), out);
  }
}

void MapTable::RestorePayload(KeyEntry* entry, RecordReader& in) {
  for (uint32_t count = in.ReadCount(); count > 0; --count) {
    LoadValue(Write(RestoreMember(entry, in.ReadBytes())), in);
  }
}

Member* MapTable::RestoreMember(KeyEntry* map, std::string_view map_key) {
  return Add(map, Key::Of(map_key));
}

}  // namespace millrace
