#include "state/testing/stored_snapshot.h"

#include <string_view>

#include "state/testing/string_source.h"

namespace millrace {

StoredSnapshot SaveKeyGroups(StateStore& store, uint32_t first, uint32_t last) {
  return ReadKeyGroups(*store.TakeSnapshot(), first, last);
}

StoredSnapshot ReadKeyGroups(Snapshot& snapshot, uint32_t first, uint32_t last) {
  StoredSnapshot sections;
  for (uint32_t group = first; group <= last; ++group) {
    for (std::string_view piece; !(piece = snapshot.Read(group, 1000)).empty();) {
      sections[group] += piece;
    }
  }
  return sections;
}

void RestoreKeyGroups(StateStore& store, const StoredSnapshot& sections, uint32_t first,
                      uint32_t last) {
  for (uint32_t group = first; group <= last; ++group) {
    StringSource source(sections.at(group));
    store.RestoreKeyGroup(group, source);
  }
}

}  // namespace millrace
