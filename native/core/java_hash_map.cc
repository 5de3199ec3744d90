#include "core/java_hash_map.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/java_hash.h"
#include "core/key_group.h"
#include "core/unaligned.h"
#include "core/unicode.h"

namespace millrace {
namespace {

constexpr uint32_t kLongestChain = 8;
// With fewer buckets, a chain that gets too long doubles them instead of becoming a tree.
constexpr uint32_t kBucketsForTrees = 64;
constexpr uint32_t kNone = ~0U;

struct Entry {
  uint32_t hash;
  uint32_t position;
  uint32_t next;
};

// The first entry of each bucket. A chain is in the order of insertion, which resizing keeps.
std::span<uint32_t> Chain(std::span<Entry> entries, size_t bucket_count, Arena& arena) {
  const std::span heads(arena.Allocate<uint32_t>(bucket_count), bucket_count);
  std::ranges::fill(heads, kNone);
  for (auto entry = static_cast<uint32_t>(entries.size()); entry-- > 0;) {
    uint32_t& head = heads[entries[entry].hash & (bucket_count - 1)];
    entries[entry].next = head;
    head = entry;
  }
  return heads;
}

// `hash` and `same` take positions.
template <typename Hash, typename Same>
std::optional<Selection> Order(size_t count, uint32_t capacity, Hash hash, Same same,
                               Arena& arena) {
  auto* entries = arena.Allocate<Entry>(count);
  uint32_t size = 0;
  std::span<uint32_t> heads = Chain({}, std::bit_ceil(capacity), arena);
  for (uint32_t position = 0; position < count; ++position) {
    uint32_t spread = hash(position);
    spread ^= spread >> 16;
    uint32_t* link = &heads[spread & (heads.size() - 1)];
    uint32_t chain = 0;
    for (; *link != kNone; link = &entries[*link].next, ++chain) {
      if (entries[*link].hash == spread && same(entries[*link].position, position)) break;
    }
    if (*link != kNone) {
      entries[*link].position = position;
      continue;
    }
    entries[size] = {spread, position, kNone};
    *link = size++;
    if (chain >= kLongestChain) {
      if (heads.size() >= kBucketsForTrees) return std::nullopt;
      heads = Chain({entries, size}, 2 * heads.size(), arena);
    }
    if (size > heads.size() * 3 / 4) heads = Chain({entries, size}, 2 * heads.size(), arena);
  }

  auto* order = arena.Allocate<uint32_t>(size);
  uint32_t* next = order;
  for (const uint32_t head : heads) {
    for (uint32_t at = head; at != kNone; at = entries[at].next) *next++ = entries[at].position;
  }
  return Selection(order, size);
}

// To Float and Double, all NaNs are the same.
uint64_t BitsOfBox(const Type& type, const Datum& value) {
  if (type.id == TypeId::kFloat && std::isnan(value.as<float>())) return 0x7FC00000;
  if (type.id == TypeId::kDouble && std::isnan(value.as<double>())) return 0x7FF8000000000000;
  return value.bits[0];
}

}  // namespace

uint32_t StringDataHash(std::string_view bytes) {
  Murmur3 murmur(42);
  size_t i = 0;
  for (; i + 4 <= bytes.size(); i += 4) murmur.Add(Load<uint32_t>(bytes.data() + i));
  for (; i < bytes.size(); ++i) murmur.Add(static_cast<uint32_t>(int32_t{Load<int8_t>(&bytes[i])}));
  return static_cast<uint32_t>(murmur.Finish(static_cast<uint32_t>(bytes.size())));
}

uint32_t JavaStringHash(std::string_view text) {
  uint32_t hash = 0;
  for (size_t i = 0; i < text.size();) {
    char32_t point = NextCodePoint(text, i);
    if (point > 0xFFFF) {
      hash = 31 * hash + HighSurrogate(point);
      point = LowSurrogate(point);
    }
    hash = 31 * hash + point;
  }
  return hash;
}

uint32_t JavaHashCode(const Type& type, const Datum& value) {
  if (value.is_null) return 0;
  if (type.is_text()) return StringDataHash(value.bytes());
  if (type.is_timestamp()) {
    return TimestampHash(value.bits[0], static_cast<uint32_t>(value.bits[1]));
  }
  switch (type.id) {
    case TypeId::kBoolean:
      return BooleanHash(value.bits[0] != 0);
    case TypeId::kTinyInt:
      return static_cast<uint32_t>(int32_t{value.as<int8_t>()});
    case TypeId::kSmallInt:
      return static_cast<uint32_t>(int32_t{value.as<int16_t>()});
    case TypeId::kDecimal:
      return DecimalHash(
          type.layout() == Layout::kBits128 ? value.as<Int128>() : value.as<int64_t>(), type.scale);
    default:
      return Fold(BitsOfBox(type, value));
  }
}

std::optional<Selection> JavaHashMapOrder(std::span<const std::string_view> keys,
                                          uint32_t (*hash)(std::string_view), Arena& arena,
                                          uint32_t capacity) {
  return Order(
      keys.size(), capacity, [&](uint32_t at) { return hash(keys[at]); },
      [&](uint32_t a, uint32_t b) { return keys[a] == keys[b]; }, arena);
}

std::optional<Selection> JavaHashMapOrder(const Type& type, std::span<const Datum> keys,
                                          Arena& arena) {
  const auto hash = [&](uint32_t at) {
    return type.is_binary() && !keys[at].is_null ? at : JavaHashCode(type, keys[at]);
  };
  const auto same = [&](uint32_t left, uint32_t right) {
    const Datum& a = keys[left];
    const Datum& b = keys[right];
    if (a.is_null || b.is_null) return a.is_null == b.is_null;
    if (type.is_text() || type.is_binary()) return type.is_text() && a.bytes() == b.bytes();
    return BitsOfBox(type, a) == BitsOfBox(type, b) && a.bits[1] == b.bits[1];
  };
  return Order(keys.size(), 16, hash, same, arena);
}

}  // namespace millrace
