#include "state/testing/stored_snapshot.h"

#include <string_view>

namespace millrace {
namespace {

class StringSource final : public ByteSource {
 public:
  explicit StringSource(std::string_view bytes) : bytes_(bytes) {}

  bool Read(std::span<char> to) override {
    if (to.size() > bytes_.size()) return false;
    bytes_.remove_prefix(bytes_.copy(to.data(), to.size()));
    return true;
  }

 private:
  std::string_view bytes_;
};

}  // namespace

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
