// Moves the members of maps to and from the tier, where each is a record.
// Before a map's records are scanned, its changes are written, so the tier's order is the walk's.
#include <algorithm>
#include <utility>

#include "state/map_table.h"

namespace millrace {
namespace {

constexpr size_t kDeletionsPerScan = 1024;

}  // namespace

void MapTable::Complete(std::span<KeyEntry* const> /*entries*/, std::span<KeyEntry* const> missed,
                        Access /*access*/) {
  for (KeyEntry* map : missed) {
    MapOf(map).is_partial = true;
    MarkPresent(map);
  }
}

Member* MapTable::AddGhost(KeyEntry* map, const Key& map_key) {
  Member* ghost = MemberSet::NewMember(map_key.bytes(), member_size_, pool());
  ghost->is_ghost_ = ghost->is_clean_ = 1;
  Set(map).Add(ghost, map_key.hash, pool());
  return ghost;
}

void MapTable::FillGhost(KeyEntry* map, Member* ghost, std::string_view value) {
  DecodeValue(MemberSet::ValueOf(ghost), value);
  ghost->is_ghost_ = 0;
  ghost->is_stored_ = 1;
  Linked(map, ghost);
}

void MapTable::FetchMembers(std::span<KeyEntry* const> maps, std::span<const Key> map_keys) {
  Arena arena;
  std::vector<std::string_view> keys;
  std::vector<std::pair<KeyEntry*, Member*>> ghosts;
  for (size_t i = 0; i < maps.size(); ++i) {
    KeyEntry* map = maps[i];
    if (map == nullptr || !MapOf(map).is_partial) continue;
    MergeRepeats(map);
    if (Set(map).Find(map_keys[i]) != nullptr) continue;
    keys.push_back(arena.Copy(TierKeyOf(map) += map_keys[i].bytes()));
    ghosts.emplace_back(map, AddGhost(map, map_keys[i]));
  }
  tier().Get(keys, [&](size_t i, std::string_view value) {
    FillGhost(ghosts[i].first, ghosts[i].second, value);
  });
}

bool MapTable::ReadMembers(KeyEntry* map, std::string& from, size_t limit,
                           std::vector<Member*>& page) {
  MergeRepeats(map);
  WriteBackPayload(map);
  std::string& first = TierKeyOf(map);
  const size_t prefix_size = first.size();
  first += from;
  size_t size = 0;
  size_t expired_size = 0;
  bool has_more = false;
  std::vector<std::string> expired;  // They are deleted unread: a key may have gigabytes of them.
  tier().Scan(std::string_view(first).substr(0, prefix_size), first,
              [&](std::string_view key, std::string_view value) {
                key.remove_prefix(prefix_size);
                has_more = size + expired_size > limit;
                if (has_more) {
                  from = key;
                  return false;
                }
                const Key map_key = Key::Of(key);
                Member* member = Set(map).Find(map_key);
                if (member == nullptr && IsExpiredRecord(value)) {
                  expired.emplace_back(key);
                  expired_size += sizeof(std::string) + key.size();
                  return true;
                }
                size += sizeof(Member) + key.size() + value.size();
                if (member == nullptr) FillGhost(map, member = AddGhost(map, map_key), value);
                page.push_back(member);
                return true;
              });
  for (const std::string& key : expired) {
    tier().Change(TierChange::Kind::kDelete, TierKeyOf(map) += key);
  }
  if (size != 0) read_maps_.push_back(map);
  read_bytes_ += size;
  return has_more;
}

void MapTable::MakeWhole(KeyEntry* map) {
  for (uint32_t position = Set(map).size(); position-- > 0;) {
    if (Member* member = Set(map).members()[position]; member->is_ghost_ != 0) Unlink(map, member);
  }
  MapOf(map).is_partial = false;
  ReadingEnded(map);
  if (Set(map).size() == 0) MarkAbsent(map);
}

std::span<Member* const> MapTable::ReadNextPage(KeyEntry* map, MapWalk& walk) {
  using Stage = MapWalk::Stage;
  const bool is_new = walk.stage_ == Stage::kNew;
  if (is_new) walk.from_.clear();
  walk.page_.clear();
  const auto read = [&] {
    const bool has_more = ReadMembers(map, walk.from_, context().read_allowance, walk.page_);
    walk.stage_ = has_more ? Stage::kInTier : Stage::kEnded;
    std::erase_if(walk.page_, [&](const Member* member) { return HasExpired(member); });
  };
  if (is_new && MapOf(map).is_partial) {
    read();
    if (walk.stage_ == Stage::kEnded) MakeWhole(map);
  }
  if (is_new && !MapOf(map).is_partial) {
    if (has_ttl()) RemoveExpired(map);
    walk.stage_ = Stage::kEnded;
    return Set(map).members();
  }
  while (walk.page_.empty() && walk.stage_ == Stage::kInTier) read();
  return walk.page_;
}

void MapTable::Shed() {
  for (KeyEntry* map : read_maps_) {
    if (Has(map)) Evict(map);
  }
  read_maps_.clear();
  read_bytes_ = 0;
}

void MapTable::Evict(KeyEntry* map) {
  WriteBackPayload(map);
  for (Member* member : Set(map).members()) {
    if (member->is_ghost_ == 0) Unlinked(map, member);
    FreeBlobs(Read(member));
    MemberSet::FreeMember(member, member_size_, pool());
  }
  std::exchange(MapOf(map), {}).set.Clear(pool());
  MapOf(map).is_partial = true;
  ReadingEnded(map);
}

void MapTable::WriteBackPayload(KeyEntry* entry) {
  Map& map = MapOf(entry);
  const auto members = map.set.members().subspan(std::exchange(map.first_dirty, map.set.size()));
  if (members.empty()) return;
  std::string& key = TierKeyOf(entry);
  const size_t prefix_size = key.size();
  for (size_t i = 0; i < members.size(); ++i) {
    if (i + 8 < members.size()) PrefetchBlock(members[i + 8], 128);
    Member* member = members[i];
    if (member->is_clean_ != 0) continue;
    key.resize(prefix_size);
    key += member->key();
    const bool adds = map.may_repeat && member->is_stored_ == 0;
    tier().Change(adds ? TierChange::Kind::kAdd : TierChange::Kind::kPut, key,
                  EncodeValue(Read(member)));
    member->is_clean_ = member->is_stored_ = 1;
  }
}

void MapTable::DeleteStored(const KeyEntry* map, const Member* member) {
  tier().Change(TierChange::Kind::kDelete, TierKeyOf(map) += member->key());
}

void MapTable::DeleteAllStored(KeyEntry* map) {
  const std::string prefix = TierKeyOf(map);
  std::vector<std::string> keys = {prefix};
  do {
    const std::string from = std::move(keys.back());
    keys.clear();
    tier().Scan(prefix, from, [&](std::string_view key, std::string_view /*value*/) {
      keys.emplace_back(key);
      return keys.size() < kDeletionsPerScan;
    });
    for (const std::string& key : keys) tier().Change(TierChange::Kind::kDelete, key);
  } while (keys.size() == kDeletionsPerScan);
}

}  // namespace millrace
