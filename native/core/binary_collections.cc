#include "core/binary_collections.h"

#include <algorithm>
#include <utility>

#include "core/key_group.h"
#include "core/row_codec.h"
#include "core/unaligned.h"

namespace millrace {
namespace {

constexpr uint32_t kFirstBucketCount = 16;
constexpr uint8_t kLongestChain = 8;

// BinaryStringData.hashCode, with its high half folded in as HashMap does.
uint32_t SpreadHash(std::string_view key) {
  Murmur3 murmur(42);
  size_t i = 0;
  for (; i + 4 <= key.size(); i += 4) murmur.Add(Load<uint32_t>(key.data() + i));
  for (; i < key.size(); ++i) murmur.Add(static_cast<uint32_t>(int32_t{Load<int8_t>(&key[i])}));
  const auto hash = static_cast<uint32_t>(murmur.Finish(static_cast<uint32_t>(key.size())));
  return hash ^ hash >> 16;
}

}  // namespace

std::string_view EncodeArray(const Type& wrapper, const Column& elements, uint32_t size,
                             Arena& arena) {
  // An array holds each element as a row would, except that its slots may be narrower.
  constexpr RowShape kShape(1);
  const auto rows = EncodeRows(wrapper, {&elements, 1}, size, RowForm::kStored, arena);
  const size_t width = elements.layout < Layout::kBits64 ? ValueWidth(elements.layout) : 8;
  const size_t header_size = 4 + RoundUp(size, 32) / 8;
  size_t end = RoundUp(header_size + size * width, 8);
  size_t total = end;
  for (const std::string_view row : rows) total += row.size() - kShape.fixed_size;

  char* array = reinterpret_cast<char*>(arena.AllocateZeroed<uint64_t>(total / 8));
  Store(array, size);
  for (size_t i = 0; i < size; ++i) {
    if (RowShape::IsNull(rows[i].data(), 0)) {
      array[4 + i / 8] = static_cast<char>(array[4 + i / 8] | (1 << (i % 8)));
      continue;
    }
    auto slot = Load<uint64_t>(rows[i].data() + kShape.slot(0));
    if (const std::string_view tail = rows[i].substr(kShape.fixed_size); !tail.empty()) {
      slot = uint64_t{end} << 32 | static_cast<uint32_t>(slot);
      CopyBytes(array + end, tail.data(), tail.size());
      end += tail.size();
    }
    CopyBytes(array + header_size + i * width, &slot, width);
  }
  return {array, total};
}

std::optional<Selection> JavaHashMapOrder(const std::string_view* keys, uint32_t size,
                                          Arena& arena) {
  auto* hashes = arena.Allocate<uint32_t>(size);
  std::transform(keys, keys + size, hashes, SpreadHash);

  uint32_t buckets = kFirstBucketCount;
  for (;; buckets *= 2) {
    const uint32_t threshold = buckets / 4 * 3;
    auto* chains = arena.AllocateZeroed<uint8_t>(buckets);
    for (uint32_t i = 0; i < std::min(size, threshold + 1); ++i) {
      if (++chains[hashes[i] % buckets] > kLongestChain) return std::nullopt;
    }
    if (size <= threshold) break;
  }

  const auto bucket = [&](uint32_t entry) { return hashes[entry] % buckets; };
  auto* order = arena.Allocate<uint32_t>(size);
  std::ranges::copy(AllRows(size), order);
  std::sort(order, order + size, [&](uint32_t a, uint32_t b) {
    return std::pair(bucket(a), a) < std::pair(bucket(b), b);
  });
  for (uint32_t i = 0; i < size; ++i) {
    for (uint32_t j = i + 1; j < size && bucket(order[j]) == bucket(order[i]); ++j) {
      if (keys[order[i]] == keys[order[j]]) return std::nullopt;
    }
  }
  return Selection(order, size);
}

std::string_view EncodeMap(std::string_view keys, std::string_view values, Arena& arena) {
  const size_t size = 4 + keys.size() + values.size();
  char* map = arena.Allocate<char>(size);
  Store(map, static_cast<uint32_t>(keys.size()));
  CopyBytes(map + 4, keys.data(), keys.size());
  CopyBytes(map + 4 + keys.size(), values.data(), values.size());
  return {map, size};
}

}  // namespace millrace
