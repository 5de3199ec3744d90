#include "state/sorted_map_table.h"

#include <algorithm>
#include <iterator>
#include <new>
#include <string>
#include <utility>
#include <vector>

namespace millrace {
namespace {

constexpr size_t kLongestRead = size_t{16} << 10;

}  // namespace

SortedMapTable::SortedMapTable(TableSchema schema, TableContext& context)
    : MapTable(std::move(schema), context, sizeof(Sorted), sizeof(Order::iterator)),
      node_memory_(context) {}

bool SortedMapTable::IsUnread(const KeyEntry* map, const Member* member) {
  return MapOf(map).is_partial &&
         (member == nullptr || member->key() >= SortedOf(map).unread.view());
}

Member* SortedMapTable::Next(KeyEntry* map, const Member* member) {
  while (true) {
    Member* next = nullptr;
    if (const Order* order = SortedOf(map).order) {
      const auto place = member == nullptr ? order->begin() : std::next(PlaceOf(member));
      if (place != order->end()) next = *place;
    }
    if (IsUnread(map, next)) {
      ReadMore(map);
    } else if (next != nullptr && HasExpired(next)) {
      Remove(map, next);
    } else {
      return next;
    }
  }
}

Member* SortedMapTable::Previous(KeyEntry* map, const Member* member) {
  while (IsUnread(map, member)) ReadMore(map);
  while (const Order* order = SortedOf(map).order) {
    const auto place = member == nullptr ? order->end() : PlaceOf(member);
    if (place == order->begin()) break;
    Member* previous = *std::prev(place);
    if (!HasExpired(previous)) return previous;
    Remove(map, previous);
  }
  return nullptr;
}

void SortedMapTable::ReadMore(KeyEntry* map) {
  KeptBytes& unread = SortedOf(map).unread;
  std::string from(unread.view());
  std::vector<Member*> page;
  if (ReadMembers(map, from, std::min(kLongestRead, context().read_allowance), page)) {
    Retire(std::exchange(unread, Keep(from)));
  } else {
    MakeWhole(map);
  }
}

void SortedMapTable::Linked(KeyEntry* map, Member* member) {
  Order*& order = SortedOf(map).order;
  if (order == nullptr) order = new (pool().Allocate(sizeof(Order))) Order(&node_memory_);
  PlaceOf(member) = order->insert(order->end(), member);
}

void SortedMapTable::Unlinked(KeyEntry* map, Member* member) {
  Order*& order = SortedOf(map).order;
  order->erase(PlaceOf(member));
  if (order->empty()) pool().Free(std::exchange(order, nullptr), sizeof(Order));
}

void SortedMapTable::ReadingEnded(KeyEntry* map) {
  Retire(std::exchange(SortedOf(map).unread, {}));
}

}  // namespace millrace
