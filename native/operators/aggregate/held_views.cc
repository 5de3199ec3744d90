// The store of held views opens on first use, and closes when they are released.
#include "operators/aggregate/held_views.h"

#include <numeric>
#include <span>
#include <utility>

#include "core/unaligned.h"
#include "state/key.h"

namespace millrace {
namespace {

const Type& SerialKeyType() {
  static const Type kType = Type::Row({Type::Of(TypeId::kBigInt)});
  return kType;
}

ViewHomes HeldHomes(std::span<uint64_t> serials, Arena& arena) {
  const Column column{.values = serials.data(), .layout = Layout::kBits64};
  const auto size = static_cast<uint32_t>(serials.size());
  return {true, {EncodeKeys(SerialKeyType(), {&column, 1}, size, arena)}};
}

}  // namespace

void HeldViews::Start(uint32_t group_count, Arena& arena) {
  DropUnkept(arena);
  first_new_serial_ = next_serial_;
  serials_.resize(group_count);
  std::iota(serials_.begin(), serials_.end(), next_serial_);
  next_serial_ += serials_.size();
}

void HeldViews::Adopt(const Column& marks, Selection groups) {
  const auto* bytes = marks.data<std::string_view>();
  for (size_t i = 0; i < groups.size(); ++i) {
    if (bytes[i].size() == 8) serials_[groups[i]] = Load<uint64_t>(bytes[i].data());
  }
}

ViewHomes HeldViews::HomesOfGroups(Arena& arena) {
  OpenStore();
  has_unkept_ = true;
  return HeldHomes(serials_, arena);
}

ViewHomes HeldViews::HomesOfMarks(const Column& marks, size_t size, Arena& arena) {
  OpenStore();
  const auto* bytes = marks.data<std::string_view>();
  const std::span serials(arena.Allocate<uint64_t>(size), size);
  for (size_t i = 0; i < size; ++i) serials[i] = Load<uint64_t>(bytes[i].data());
  return HeldHomes(serials, arena);
}

void HeldViews::Release() {
  store_.reset();
  has_unkept_ = false;
}

void HeldViews::OpenStore() {
  if (store_) return;
  store_ = std::make_unique<StateStore>(0, 0, 1);
  for (ValueView* view : views_) view->DeclareHeld(*store_, SerialKeyType());
}

void HeldViews::DropUnkept(Arena& arena) {
  if (std::exchange(has_unkept_, false)) {
    std::erase_if(serials_, [&](uint64_t serial) { return serial < first_new_serial_; });
    const ViewHomes homes = HeldHomes(serials_, arena);
    for (ValueView* view : views_) view->Clear(homes, arena);
  }
  if (store_) store_->EndBatch();
}

}  // namespace millrace
