#include "columnar/writing/dictionary.h"

#include <cstring>
#include <utility>

#define XXH_INLINE_ALL
#include <arrow/vendored/xxhash.h>

namespace millrace::writing {
namespace {

constexpr size_t kFirstSlots = 64;

uint64_t Mix(uint64_t bits) {
  const auto product = static_cast<unsigned __int128>(bits) * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product) >> 32;
}

template <size_t kWidth>
uint32_t HashOf(const char* entry, size_t size) {
  if constexpr (kWidth == 0) return XXH3_64bits(entry + 4, size - 4);
  if constexpr (kWidth == 4) return Mix(Load<uint32_t>(entry));
  if constexpr (kWidth == 8) return Mix(Load<uint64_t>(entry));
  return Mix(Load<uint64_t>(entry) ^ uint64_t{Load<uint32_t>(entry + 8)} << 47);
}

}  // namespace

size_t Dictionary::memory() const {
  return entries_.capacity() + offsets_.capacity() * sizeof(uint32_t) +
         slots_.capacity() * sizeof(Slot);
}

bool Dictionary::Encode(std::string_view plain, std::span<uint32_t> indices, size_t limit) {
  if (slots_.empty()) {
    slots_.resize(kFirstSlots);
    offsets_.push_back(0);
  }
  switch (width_) {
    case 0:
      return EncodeAll<0>(plain, indices, limit);
    case 4:
      return EncodeAll<4>(plain, indices, limit);
    case 8:
      return EncodeAll<8>(plain, indices, limit);
    default:
      return EncodeAll<12>(plain, indices, limit);
  }
}

template <size_t kWidth>
bool Dictionary::EncodeAll(std::string_view plain, std::span<uint32_t> indices, size_t limit) {
  const char* entry = plain.data();
  for (uint32_t& index : indices) {
    const size_t size = kWidth == 0 ? size_t{4} + Load<uint32_t>(entry) : kWidth;
    const uint32_t hash = HashOf<kWidth>(entry, size);
    const auto matches = [&](uint32_t other) {
      const char* known = entries_.data() + (kWidth == 0 ? offsets_[other] : other * kWidth);
      return (kWidth != 0 || Load<uint32_t>(known) == size - 4) &&
             std::memcmp(known, entry, size) == 0;
    };
    const size_t mask = slots_.size() - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
      Slot& slot = slots_[at];
      if (slot.number == 0) {
        if (entries_.size() + size > limit) return false;
        index = size_;
        Add({entry, size}, hash, slot);
        break;
      }
      if (slot.hash == hash && matches(slot.number - 1)) {
        index = slot.number - 1;
        break;
      }
    }
    entry += size;
  }
  return true;
}

void Dictionary::Add(std::string_view entry, uint32_t hash, Slot& slot) {
  entries_.Append(entry);
  if (width_ == 0) offsets_.push_back(entries_.size());
  slot = {hash, ++size_};
  if (size_ < slots_.size() / 2) return;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const size_t mask = slots_.size() - 1;
  for (const Slot moved : old) {
    if (moved.number == 0) continue;
    size_t at = moved.hash & mask;
    while (slots_[at].number != 0) at = (at + 1) & mask;
    slots_[at] = moved;
  }
}

void Dictionary::Freeze(uint32_t size) {
  Dictionary frozen(width_);
  frozen.size_ = size;
  if (size > 0) frozen.entries_.Append(plain().substr(0, OffsetOf(size)));
  *this = std::move(frozen);
}

void Dictionary::AppendUsed(std::span<const uint32_t> indices, PageBuffer& to) const {
  std::vector<uint8_t> used(size_);
  for (const uint32_t index : indices) used[index] = 1;
  for (uint32_t i = 0; i < size_; ++i) {
    if (used[i] != 0) to.Append({entries_.data() + OffsetOf(i), OffsetOf(i + 1) - OffsetOf(i)});
  }
}

}  // namespace millrace::writing
