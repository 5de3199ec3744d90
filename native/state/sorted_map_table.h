// A map whose members can be walked in the order of their keys' unsigned bytes. It reads the tier
// only as far as a walk goes, so a key's first members are cheap however many follow.
// These walks allow changes to the map, and skip what has expired.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "state/map_table.h"
#include "state/pool_resource.h"

namespace millrace {

class SortedMapTable final : public MapTable {
 public:
  SortedMapTable(TableSchema schema, TableContext& context);

  // Each gives nullptr if there is no such member. Requires: `member` was not removed.
  Member* First(KeyEntry* map) { return Next(map, nullptr); }
  Member* Next(KeyEntry* map, const Member* member);
  // These read all members before the result.
  Member* Last(KeyEntry* map) { return Previous(map, nullptr); }
  Member* Previous(KeyEntry* map, const Member* member);
  // Replaces `page` by the first `count` members whose keys are not below `from`. It reads none of
  // those before, so a walk made of such pages may Shed between them.
  void ReadFrom(KeyEntry* map, std::string from, size_t count, std::vector<Member*>& page);

 private:
  struct ByKey {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    bool operator()(const Member* a, std::string_view b) const { return a->key() < b; }
    bool operator()(const Member* a, const Member* b) const { return a->key() < b->key(); }
  };
  using Order = std::pmr::set<Member*, ByKey>;

  struct Sorted {
    Order* order;      // Of the members in memory, or nullptr if there are none.
    KeptBytes unread;  // In a partial map, all members with a smaller key are in memory.
  };

  static Sorted& SortedOf(const KeyEntry* map) {
    return *reinterpret_cast<Sorted*>(Payload(map) + sizeof(Map));
  }
  Order::iterator& PlaceOf(const Member* member) const {
    return *reinterpret_cast<Order::iterator*>(MemberSet::ValueOf(member) + value_size());
  }
  // Whether the tier may have members up to `member`, or any at all if that is nullptr.
  static bool IsUnread(const KeyEntry* map, const Member* member);
  void ReadMore(KeyEntry* map);

  void Linked(KeyEntry* map, Member* member) override;
  void Unlinked(KeyEntry* map, Member* member) override;
  void ReadingEnded(KeyEntry* map) override;

  PoolResource node_memory_;
};

}  // namespace millrace
