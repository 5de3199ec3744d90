// A map per key and namespace, from bytes to a value. Flink counterpart: MapState.
// table.h says how to use it. Probe gives the handles on the maps, and reads nothing from the tier;
// so Has only says that a map may have members. A map need not fit in memory.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "state/keyed_table.h"
#include "state/member_set.h"

namespace millrace {

// How far a walk over one map's members has come.
class MapWalk {
 public:
  // Makes it ready for another walk.
  void Restart() { stage_ = Stage::kNew; }

 private:
  friend class MapTable;
  enum class Stage : uint8_t { kNew, kInTier, kEnded };

  Stage stage_ = Stage::kNew;
  std::string from_;
  std::vector<Member*> page_;
};

class MapTable : public KeyedTable {
 public:
  MapTable(TableSchema schema, TableContext& context)
      : MapTable(std::move(schema), context, 0, 0) {}

  // Announces that the batch will look up `map_keys[i]` in `maps[i]`, and fetches them together.
  // Pairs whose map is nullptr are skipped.
  void Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> map_keys);

  // The entry, or nullptr.
  Member* Get(KeyEntry* map, const Key& map_key) {
    Member* member = Set(map).Find(map_key);
    return IsPlain(map) ? member : Resolve(map, map_key, member);
  }
  // An entry with a value of zeros and empty blobs. Requires: Get gives nullptr.
  Member* Add(KeyEntry* map, const Key& map_key);
  Member* GetOrAdd(KeyEntry* map, const Key& map_key) {
    Member* member = Get(map, map_key);
    return member != nullptr ? member : Add(map, map_key);
  }
  // As GetOrAdd, without reading the tier. Requires: the value is then written whole.
  Member* AddToReplace(KeyEntry* map, const Key& map_key);
  void Remove(KeyEntry* map, Member* member);
  void Clear(KeyEntry* map);

  // As in ValueTable. Requires: `member` was not removed.
  const char* Read(const Member* member) const { return MemberSet::ValueOf(member); }
  char* Write(KeyEntry* map, Member* member) {
    if (member->is_clean_ != 0) [[unlikely]] {
      MarkDirty(map, member);
    }
    Stamp(MemberSet::ValueOf(member));
    return MemberSet::ValueOf(member);
  }
  std::string_view ReadBlob(const Member* member, uint32_t blob = 0) const {
    return BlobOf(Read(member), blob);
  }
  std::string_view WriteBlob(KeyEntry* map, Member* member, uint32_t blob, std::string_view bytes) {
    return ReplaceBlob(Write(map, member), blob, bytes);
  }

  // When it was last written, or 0 without a TTL.
  int64_t WrittenAt(const Member* member) const { return has_ttl() ? StampOf(Read(member)) : 0; }

  // The next members of a walk, in an arbitrary order; none at its end. The span is valid until the
  // next call. Requires: nothing is added to this map or removed from it during the walk.
  std::span<Member* const> NextPage(KeyEntry* map, MapWalk& walk) {
    if (walk.stage_ == MapWalk::Stage::kEnded) return {};
    if (walk.stage_ == MapWalk::Stage::kInTier || !IsPlain(map)) return ReadNextPage(map, walk);
    walk.stage_ = MapWalk::Stage::kEnded;
    return Set(map).members();
  }
  template <typename Visit>
  void ForEach(KeyEntry* map, Visit visit) {
    MapWalk walk;
    for (std::span<Member* const> page; !(page = NextPage(map, walk)).empty();) {
      for (Member* member : page) visit(member);
    }
  }

  // Whether this batch's walks have read more from the tier than should stay in memory.
  bool IsCrowded() const { return read_bytes_ > context().read_allowance; }
  // Empties the maps that they read into the tier. That ends the life of those maps' members, with
  // their keys and blobs, and of all pages. Handles on maps stay valid, and walks go on.
  void Shed();

  std::string_view record_kind() const override { return "map"; }

 protected:
  struct Map {
    MemberSet set;
    uint32_t first_dirty;  // The members before this position are clean.
    bool is_partial;       // The tier may have members that `set` lacks.
    // `set` was appended to, so its keys may repeat. Their values start with counts that add up.
    bool may_repeat;
  };

  // A subclass gets so many bytes after each Map, and after each member's value.
  MapTable(TableSchema schema, TableContext& context, size_t map_extra, size_t member_extra);

  static Map& MapOf(const KeyEntry* map) { return *reinterpret_cast<Map*>(Payload(map)); }
  static MemberSet& Set(const KeyEntry* map) { return MapOf(map).set; }
  bool HasExpired(const Member* member) const {
    return has_ttl() && IsExpired(StampOf(Read(member)));
  }

  // Adds a member without looking for an equal key. Requires: the map has no index, and if it is
  // partial, only such members.
  Member* Append(KeyEntry* map, std::string_view map_key);
  // Undoes `may_repeat`, which no other method but a walk accepts.
  void MergeRepeats(KeyEntry* map);
  void AddCount(KeyEntry* map, Member* member, uint32_t count);

  // Reads about `limit` bytes of a partial map's members in the order of their keys, starting at
  // `from`, and adds them to `page`. Returns whether there are more, and then sets `from` to that.
  bool ReadMembers(KeyEntry* map, std::string& from, size_t limit, std::vector<Member*>& page);
  // Requires: all members were read.
  void MakeWhole(KeyEntry* map);

 private:
  // A member has appeared in memory or is about to vanish from there. Append tells nobody.
  virtual void Linked(KeyEntry* /*map*/, Member* /*member*/) {}
  virtual void Unlinked(KeyEntry* /*map*/, Member* /*member*/) {}
  // The map has become whole, or has lost the members that ReadMembers gave it.
  virtual void ReadingEnded(KeyEntry* /*map*/) {}
  virtual void RestoreMember(KeyEntry* map, RecordReader& in);

  void Complete(std::span<KeyEntry* const> entries, std::span<KeyEntry* const> missed,
                Access access) final;
  void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const final;
  bool SweepPayload(KeyEntry* entry, Sweep& sweep) final;
  void WriteBackPayload(KeyEntry* entry) final;
  void SavePayload(const KeyEntry* entry, RecordWriter& out) const final;
  void RestorePayload(const Key& key, int64_t name_space, RecordReader& in,
                      const EndBatchCall& end_batch) final;
  void EndBatch() final;

  // Whether all that is in the map's set, and nothing else, is a member.
  bool IsPlain(const KeyEntry* map) const { return !MapOf(map).is_partial && !has_ttl(); }
  // Get for other maps. `member` is what the set has.
  Member* Resolve(KeyEntry* map, const Key& map_key, Member* member);
  void MarkDirty(KeyEntry* map, Member* member);
  void Unlink(KeyEntry* map, Member* member);
  void RemoveExpired(KeyEntry* map);

  // In map_table_tier.cc.
  Member* AddGhost(KeyEntry* map, const Key& map_key);
  void FillGhost(KeyEntry* map, Member* ghost, std::string_view value);
  void FetchMembers(std::span<KeyEntry* const> maps, std::span<const Key> map_keys);
  std::span<Member* const> ReadNextPage(KeyEntry* map, MapWalk& walk);
  void DeleteStored(const KeyEntry* map, const Member* member);
  void DeleteAllStored(KeyEntry* map);
  void Evict(KeyEntry* map);

  const size_t member_size_;  // Of a value, with the subclass's bytes.
  // What this batch's walks have read.
  std::vector<KeyEntry*> read_maps_;
  size_t read_bytes_ = 0;
};

}  // namespace millrace
