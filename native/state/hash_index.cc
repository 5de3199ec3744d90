#include "state/hash_index.h"

#include <cstring>
#include <span>

#include "core/errors.h"

namespace millrace {
namespace {

constexpr size_t kFewestSlots = 16;
constexpr size_t kMostSlots = size_t{1} << 32;

}  // namespace

void HashIndex::Erase(uint32_t hash, const void* entry, MemoryPool& pool) {
  if (--size_ == 0) return Clear(pool);
  uint32_t hole = hash & mask_;
  while (slots_[hole].entry != entry) {
    MILLRACE_CHECK(slots_[hole].entry != nullptr, "an entry is missing from its index");
    hole = (hole + 1) & mask_;
  }
  // Later entries of the run move back, unless that would put them before their own start.
  for (uint32_t i = (hole + 1) & mask_; slots_[i].entry != nullptr; i = (i + 1) & mask_) {
    if (((i - slots_[i].hash) & mask_) >= ((i - hole) & mask_)) {
      slots_[hole] = slots_[i];
      hole = i;
    }
  }
  slots_[hole].entry = nullptr;
  if (size_ < mask_ / 32) Resize(slot_count() / 4, pool);
}

void HashIndex::Clear(MemoryPool& pool) {
  if (slots_ != nullptr) pool.Free(slots_, slot_count() * sizeof(Slot));
  *this = {};
}

void HashIndex::Grow(MemoryPool& pool) {
  MILLRACE_CHECK(slot_count() < kMostSlots, "one table has more than 2.6 billion entries");
  Resize(slots_ == nullptr ? kFewestSlots : 2 * slot_count(), pool);
}

void HashIndex::Resize(size_t slot_count, MemoryPool& pool) {
  const std::span<const Slot> old(slots_, this->slot_count());
  const size_t size = slot_count * sizeof(Slot);
  slots_ = static_cast<Slot*>(std::memset(pool.Allocate(size), 0, size));
  mask_ = static_cast<uint32_t>(slot_count - 1);
  for (const Slot& slot : old) {
    if (slot.entry != nullptr) Place(slot);
  }
  if (!old.empty()) pool.Free(old.data(), old.size_bytes());
}

}  // namespace millrace
