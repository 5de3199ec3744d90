#include "columnar/writing/dictionary.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#define XXH_INLINE_ALL
#include <arrow/vendored/xxhash.h>

namespace millrace::writing {
namespace {

constexpr size_t kFirstSlots = 64;
constexpr size_t kBlock = 32;

uint64_t Mix(uint64_t bits) {
  const auto product = static_cast<unsigned __int128>(bits) * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product) >> 32;
}

template <size_t kWidth>
uint32_t HashOf(std::string_view entry) {
  const char* at = entry.data();
  if constexpr (kWidth == 0) return XXH3_64bits(at + 4, entry.size() - 4);
  if constexpr (kWidth == 4) return Mix(Load<uint32_t>(at));
  if constexpr (kWidth == 8) return Mix(Load<uint64_t>(at));
  return Mix(Load<uint64_t>(at) ^ uint64_t{Load<uint32_t>(at + 8)} << 47);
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

// A block of values goes through each step together, so that their cache misses overlap.
template <size_t kWidth>
bool Dictionary::EncodeAll(std::string_view plain, std::span<uint32_t> indices, size_t limit) {
  const auto entry_at = [](const char* at) {
    return std::string_view(at, kWidth == 0 ? size_t{4} + Load<uint32_t>(at) : kWidth);
  };
  std::array<uint32_t, kBlock> hashes;
  for (const char* at = plain.data(); !indices.empty();) {
    const size_t count = std::min(kBlock, indices.size());
    const size_t mask = slots_.size() - 1;
    const char* ahead = at;
    for (size_t i = 0; i < count; ++i) {
      const std::string_view entry = entry_at(ahead);
      hashes[i] = HashOf<kWidth>(entry);
      __builtin_prefetch(&slots_[hashes[i] & mask]);
      ahead += entry.size();
    }
    for (size_t i = 0; kWidth == 0 && i < count; ++i) {
      const uint32_t number = slots_[hashes[i] & mask].number;
      __builtin_prefetch(entries_.data() + offsets_[number == 0 ? 0 : number - 1]);
      __builtin_prefetch(entries_.data() + offsets_[number]);
    }
    for (size_t i = 0; i < count; ++i) {
      const std::string_view entry = entry_at(at);
      if (!FindOrAdd<kWidth>(entry, hashes[i], limit, indices[i])) return false;
      at += entry.size();
    }
    indices = indices.subspan(count);
  }
  return true;
}

template <size_t kWidth>
inline bool Dictionary::FindOrAdd(std::string_view entry, uint32_t hash, size_t limit,
                                  uint32_t& index) {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  for (; slots_[at].number != 0; at = (at + 1) & mask) {
    if (slots_[at].hash != hash) continue;
    index = slots_[at].number - 1;
    const char* known = entries_.data() + (kWidth == 0 ? offsets_[index] : index * kWidth);
    if (kWidth == 0 && Load<uint32_t>(known) != entry.size() - 4) continue;
    if (std::memcmp(known, entry.data(), entry.size()) == 0) return true;
  }
  if (entries_.size() + entry.size() > limit) return false;
  index = size_;
  Add(entry, hash, slots_[at]);
  return true;
}

void Dictionary::Add(std::string_view entry, uint32_t hash, Slot& slot) {
  entries_.Append(entry);
  if (width_ == 0) offsets_.push_back(entries_.size());
  slot = {hash, ++size_};
  if (size_ < slots_.size() / 8 * 3) return;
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

void Dictionary::Decode(std::span<const uint32_t> indices, PageBuffer& to) const {
  for (const uint32_t index : indices) to.Append(EntryAt(index));
}

void Dictionary::AppendUsed(std::span<const uint32_t> indices, PageBuffer& to) const {
  std::vector<uint64_t> used((size_ + 63) / 64);
  for (const uint32_t index : indices) used[index / 64] |= uint64_t{1} << (index % 64);
  for (size_t word = 0; word < used.size(); ++word) {
    for (uint64_t bits = used[word]; bits != 0; bits &= bits - 1) {
      to.Append(EntryAt(word * 64 + std::countr_zero(bits)));
    }
  }
}

}  // namespace millrace::writing
