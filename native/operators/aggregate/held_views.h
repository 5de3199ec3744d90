// The views of held groups are tables too, in a store of their own that is never saved. Their keys
// are serial numbers, which a held row has in the fields of its views.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "operators/aggregate/value_view.h"
#include "state/state_store.h"

namespace millrace {

class HeldViews {
 public:
  // Requires: `view` outlives this, and nothing is held yet.
  void Add(ValueView& view) { views_.push_back(&view); }

  // Gives each group a new serial number. First frees the views that the last groups began, unless
  // they were kept.
  void Start(uint32_t group_count, Arena& arena);
  // Each group takes over the views of its mark, if that is a serial number.
  void Adopt(const Column& marks, Selection groups);
  // Says that rows refer to the groups' views.
  void Keep() { has_unkept_ = false; }

  // What the group's row has in the fields of its views. Valid until the next Start.
  std::string_view MarkOf(uint32_t group) const {
    return {reinterpret_cast<const char*>(&serials_[group]), 8};
  }

  ViewHomes HomesOfGroups(Arena& arena);
  ViewHomes HomesOfMarks(const Column& marks, size_t size, Arena& arena);

  size_t bytes() const { return store_ ? store_->touched_bytes() : 0; }
  // Frees all views, kept or not.
  void Release();

 private:
  void OpenStore();
  void DropUnkept(Arena& arena);

  std::vector<ValueView*> views_;
  std::vector<uint64_t> serials_;  // Of the groups.
  uint64_t first_new_serial_ = 0;
  uint64_t next_serial_ = 0;
  bool has_unkept_ = false;
  std::unique_ptr<StateStore> store_;
};

}  // namespace millrace
