// From 32-bit hashes to entries that lie elsewhere, by linear probing. A slot holds the whole hash,
// so growing and erasing never touch an entry. All zeros is an empty index, and it has no
// destructor, so it can lie in an entry.
#pragma once

#include <cstdint>

#include "state/memory_pool.h"

namespace millrace {

class HashIndex {
 public:
  uint32_t size() const { return size_; }

  // The first entry with this hash that `matches`, or nullptr.
  template <typename Entry, typename Matches>
  Entry* Find(uint32_t hash, Matches matches) const {
    if (slots_ == nullptr) return nullptr;
    for (uint32_t i = hash & mask_; slots_[i].entry != nullptr; i = (i + 1) & mask_) {
      auto* entry = static_cast<Entry*>(slots_[i].entry);
      if (slots_[i].hash == hash && matches(entry)) return entry;
    }
    return nullptr;
  }

  void Insert(uint32_t hash, void* entry, MemoryPool& pool) {
    if (size_ >= mask_ - mask_ / 4 - mask_ / 8) [[unlikely]] {
      Grow(pool);
    }
    Place({entry, hash});
    ++size_;
  }

  // Requires: `entry` was inserted with this hash.
  void Erase(uint32_t hash, const void* entry, MemoryPool& pool);
  void Clear(MemoryPool& pool);

  // The two steps that bring a Find's memory into the cache. Take each for a whole batch.
  void PrefetchSlot(uint32_t hash) const {
    if (slots_ != nullptr) __builtin_prefetch(&slots_[hash & mask_]);
  }
  void PrefetchEntry(uint32_t hash) const {
    Find<const char>(hash, [](const char* entry) {
      __builtin_prefetch(entry);
      __builtin_prefetch(entry + 56);
      return true;
    });
  }

  // For walking all entries. An empty slot gives nullptr.
  size_t slot_count() const { return slots_ == nullptr ? 0 : size_t{mask_} + 1; }
  void* entry_at(size_t slot) const { return slots_[slot].entry; }

 private:
  struct [[gnu::packed, gnu::aligned(4)]] Slot {
    void* entry;
    uint32_t hash;
  };

  void Place(Slot slot) {
    uint32_t i = slot.hash & mask_;
    while (slots_[i].entry != nullptr) i = (i + 1) & mask_;
    slots_[i] = slot;
  }

  void Grow(MemoryPool& pool);
  void Resize(size_t slot_count, MemoryPool& pool);

  Slot* slots_ = nullptr;
  uint32_t mask_ = 0;
  uint32_t size_ = 0;
};

}  // namespace millrace
