// Walks over a sorted map that go on from a key, and so hold no member between their pages.
#include <algorithm>
#include <iterator>

#include "state/sorted_map_table.h"

namespace millrace {
namespace {

// A first guess. While it proves too low, each read is twice as long as the last.
constexpr size_t kBytesPerMember = 32;

}  // namespace

void SortedMapTable::ReadFrom(KeyEntry* map, std::string from, size_t count,
                              std::vector<Member*>& page) {
  page.clear();
  if (MapOf(map).is_partial && from > SortedOf(map).unread.view()) {
    size_t limit = count * kBytesPerMember;
    for (bool has_more = true; has_more && page.size() < count;) {
      has_more = ReadMembers(map, from, limit, page);
      if (limit < context().read_allowance) limit *= 2;
      std::erase_if(page, [&](const Member* member) { return HasExpired(member); });
    }
    page.resize(std::min(page.size(), count));
    return;
  }
  Member* member = nullptr;
  if (const Order* order = SortedOf(map).order) {
    const auto place = order->lower_bound(std::string_view(from));
    if (place != order->begin()) member = *std::prev(place);
  }
  while (page.size() < count && (member = Next(map, member)) != nullptr) page.push_back(member);
}

}  // namespace millrace
