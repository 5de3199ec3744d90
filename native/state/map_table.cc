// Maps in memory. map_table_tier.cc moves members to and from the tier.
#include "state/map_table.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "core/errors.h"
#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {
namespace {

// How many members ahead a walk fetches.
constexpr size_t kLookAhead = 8;
constexpr uint32_t kMembersPerRestoredBatch = 1024;

}  // namespace

MapTable::MapTable(TableSchema schema, TableContext& context, size_t map_extra, size_t member_extra)
    : KeyedTable(std::move(schema), context), member_size_(value_size() + member_extra) {
  set_payload_size(sizeof(Map) + map_extra);
}

void MapTable::Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> map_keys) {
  context().statistics.CountLookups(maps.size());
  for (size_t i = 0; i < maps.size(); ++i) {
    if (maps[i] != nullptr) Set(maps[i]).index().PrefetchSlot(map_keys[i].hash);
  }
  for (size_t i = 0; i < maps.size(); ++i) {
    if (maps[i] == nullptr) continue;
    const MemberSet& set = Set(maps[i]);
    if (set.index().size() != 0) {
      set.index().PrefetchEntry(map_keys[i].hash);
    } else {
      for (const Member* member : set.members().first(std::min(set.size(), 4U))) {
        __builtin_prefetch(member);
      }
    }
  }
  if (!is_whole()) FetchMembers(maps, map_keys);
}

Member* MapTable::Resolve(KeyEntry* map, const Key& map_key, Member* member) {
  if (member == nullptr && MapOf(map).is_partial) {
    FetchMembers({&map, 1}, {&map_key, 1});
    member = Set(map).Find(map_key);
  }
  if (member == nullptr || member->is_ghost_ != 0) return nullptr;
  if (!HasExpired(member)) return member;
  Remove(map, member);
  return nullptr;
}

Member* MapTable::Add(KeyEntry* map, const Key& map_key) {
  Member* member = MapOf(map).is_partial ? Set(map).Find(map_key) : nullptr;
  if (member != nullptr) {
    member->is_ghost_ = 0;
  } else {
    member = MemberSet::NewMember(map_key.bytes(), member_size_, pool());
    Set(map).Add(member, map_key.hash, pool());
  }
  Write(map, member);
  MarkWritten(map);
  Linked(map, member);
  return member;
}

Member* MapTable::AddToReplace(KeyEntry* map, const Key& map_key) {
  if (!MapOf(map).is_partial || Set(map).Find(map_key) != nullptr) return GetOrAdd(map, map_key);
  Member* member = Add(map, map_key);
  member->is_stored_ = 1;
  return member;
}

Member* MapTable::Append(KeyEntry* map, std::string_view map_key) {
  Member* member = MemberSet::NewMember(map_key, member_size_, pool());
  Set(map).Append(member, pool());
  MapOf(map).may_repeat = true;
  MarkWritten(map);
  return member;
}

void MapTable::AddCount(KeyEntry* map, Member* member, uint32_t count) {
  const auto before = Load<uint32_t>(Read(member));
  MILLRACE_CHECK(count <= std::numeric_limits<uint32_t>::max() - before,
                 "one key has more than 2^32 copies of a row");
  Store(Write(map, member), before + count);
}

void MapTable::MergeRepeats(KeyEntry* map) {
  if (!MapOf(map).may_repeat) return;
  if (MapOf(map).is_partial) return Evict(map);
  MemberSet appended = std::exchange(MapOf(map), {}).set;
  for (Member* member : appended.members()) {
    const Key key = Key::Of(member->key());
    if (Member* equal = Set(map).Find(key); equal != nullptr) {
      AddCount(map, equal, Load<uint32_t>(Read(member)));
      equal->is_stored_ |= member->is_stored_;
      MemberSet::RetireMember(member, member_size_, pool());
    } else {
      Set(map).Add(member, key.hash, pool());
    }
  }
  appended.Clear(pool());
}

void MapTable::MarkDirty(KeyEntry* map, Member* member) {
  member->is_clean_ = 0;
  MapOf(map).first_dirty = std::min<uint32_t>(MapOf(map).first_dirty, member->position_);
  MarkWritten(map);
}

void MapTable::Remove(KeyEntry* map, Member* member) {
  Unlinked(map, member);
  if (member->is_stored_ != 0) DeleteStored(map, member);
  RetireBlobs(Read(member));
  if (MapOf(map).is_partial) {
    std::memset(MemberSet::ValueOf(member), 0, member_size_);
    member->is_ghost_ = member->is_clean_ = 1;
    member->is_stored_ = 0;
    return;
  }
  Unlink(map, member);
  if (Set(map).size() == 0) MarkRemoved(map);
}

void MapTable::Unlink(KeyEntry* map, Member* member) {
  MapOf(map).first_dirty = std::min<uint32_t>(MapOf(map).first_dirty, member->position_);
  Set(map).Remove(member, pool());
  MemberSet::RetireMember(member, member_size_, pool());
}

void MapTable::Clear(KeyEntry* map) {
  const bool is_partial = MapOf(map).is_partial;
  if (is_partial) DeleteAllStored(map);
  for (Member* member : Set(map).members()) {
    if (member->is_ghost_ == 0) Unlinked(map, member);
    if (member->is_stored_ != 0 && !is_partial) DeleteStored(map, member);
    RetireBlobs(Read(member));
    MemberSet::RetireMember(member, member_size_, pool());
  }
  std::exchange(MapOf(map), {}).set.Clear(pool());
  ReadingEnded(map);
  MarkRemoved(map);
}

void MapTable::RemoveExpired(KeyEntry* map) {
  for (uint32_t position = Set(map).size(); position-- > 0;) {
    if (Member* member = Set(map).members()[position]; HasExpired(member)) Remove(map, member);
  }
}

bool MapTable::SweepPayload(KeyEntry* entry, Sweep& sweep) {
  const MemberSet& set = Set(entry);
  for (; sweep.member < set.size(); --sweep.allowance) {
    if (sweep.allowance == 0) return false;
    Member* member = set.members()[sweep.member];
    const bool removes = member->is_ghost_ == 0 && SweepValue(Read(member), sweep);
    // Another member takes the place of a removed one, unless that leaves a ghost.
    if (!removes || MapOf(entry).is_partial) ++sweep.member;
    if (removes) Remove(entry, member);
  }
  return true;
}

void MapTable::EndBatch() {
  KeyedTable::EndBatch();
  read_maps_.clear();
  read_bytes_ = 0;
}

void MapTable::PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const {
  if (access == Access::kUpdate) {
    for (const KeyEntry* entry : entries) {
      if (entry != nullptr && Set(entry).size() != 0)
        __builtin_prefetch(&Set(entry).members().back());
    }
    return;
  }
  const auto first_members = [&](const KeyEntry* entry) -> std::span<Member* const> {
    if (!Has(entry)) return {};
    const auto members =
        Set(entry).members().subspan(access == Access::kWriteBack ? MapOf(entry).first_dirty : 0);
    return members.first(std::min(members.size(), kLookAhead));
  };
  for (const KeyEntry* entry : entries) __builtin_prefetch(first_members(entry).data());
  for (const KeyEntry* entry : entries) {
    for (const Member* member : first_members(entry)) PrefetchBlock(member, 64);
  }
  if (access != Access::kSave && access != Access::kWriteBack) return;
  // Only a member's header says how long its key is, and so where the value lies.
  for (const KeyEntry* entry : entries) {
    for (const Member* member : first_members(entry)) {
      if (access == Access::kWriteBack) PrefetchBlock(member->key().data(), member->key().size());
      __builtin_prefetch(Read(member));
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

void MapTable::RestorePayload(const Key& key, int64_t name_space, RecordReader& in,
                              const EndBatchCall& end_batch) {
  KeyEntry* map = LocateOne(key, name_space, Access::kRestore);
  for (uint32_t count = in.ReadCount(); count > 0; --count) {
    RestoreMember(map, in);
    if (count % kMembersPerRestoredBatch != 0) continue;
    end_batch();
    map = LocateOne(key, name_space, Access::kRestore);
  }
}

void MapTable::RestoreMember(KeyEntry* map, RecordReader& in) {
  LoadValue(Write(map, Add(map, Key::Of(in.ReadBytes()))), in);
}

}  // namespace millrace
