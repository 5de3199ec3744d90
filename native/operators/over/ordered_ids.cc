#include "operators/over/ordered_ids.h"

#include <algorithm>

#include "core/errors.h"
#include "core/unaligned.h"

namespace millrace {

void OrderedIds::Unpack(std::string_view packed) {
  constexpr std::string_view kCutShort = "a stored list of ids is cut short";
  entries_.clear();
  const char* const end = packed.data() + packed.size();
  for (const char* at = packed.data(); at != end;) {
    const size_t left = end - at;
    MILLRACE_CHECK(left >= 8, kCutShort);
    const std::string_view key(at + 8, Load<uint32_t>(at));
    auto count = Load<uint32_t>(at + 4);
    MILLRACE_CHECK(left >= 8 + key.size() + size_t{8} * count, kCutShort);
    for (at += 8 + key.size(); count > 0; --count, at += 8) Append(Load<int64_t>(at), key);
  }
}

void OrderedIds::Pack(std::string& to) const {
  for (size_t position = 0; position < size();) {
    const size_t end = EndOfPeers(position);
    AppendWord(static_cast<uint32_t>(sort_key(position).size()), to);
    AppendWord(static_cast<uint32_t>(end - position), to);
    to += sort_key(position);
    for (; position < end; ++position) AppendWord(id(position), to);
  }
}

// NaN ties with everything, so floating-point keys need not be sorted. Flink scans them all.
size_t OrderedIds::Find(std::string_view sort_key, const SortOrder& order) const {
  const auto is_before = [&](const Entry& entry) {
    return order.Compare(entry.sort_key.data(), sort_key.data()) < 0;
  };
  return (order.has_floats() ? std::ranges::find_if_not(entries_, is_before)
                             : std::ranges::partition_point(entries_, is_before)) -
         entries_.begin();
}

size_t OrderedIds::EndOfPeers(size_t position) const {
  const char* key = sort_key(position).data();
  while (position < size() && sort_key(position).data() == key) ++position;
  return position;
}

void OrderedIds::Insert(size_t first, size_t end, int64_t id, std::string_view sort_key) {
  for (size_t peer = first; peer < end; ++peer) entries_[peer].sort_key = sort_key;
  entries_.insert(entries_.begin() + end, {id, sort_key});
}

}  // namespace millrace
