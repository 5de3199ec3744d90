// The keys of a batch, encoded and hashed once for all of an operator's tables. The hash is ours
// and is never stored. Flink's slower one only picks the key group, when a key is first seen.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"
#include "core/type.h"

namespace millrace {

inline uint64_t MixHash(uint64_t hash, uint64_t word) {
  const UInt128 product = UInt128{hash ^ word} * 0x9E3779B97F4A7C15U;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

inline uint32_t HashBytes(std::string_view bytes) {
  uint64_t hash = 0x2D358DCCAA6C78A5U + bytes.size();
  size_t i = 0;
  for (; i + 8 <= bytes.size(); i += 8) hash = MixHash(hash, Load<uint64_t>(bytes.data() + i));
  uint64_t tail = 0;
  for (; i < bytes.size(); ++i) tail = tail << 8 | static_cast<uint8_t>(bytes[i]);
  return static_cast<uint32_t>(MixHash(hash, tail));
}

// As `a == b`, without a call for the short values that most keys are.
inline bool SameBytes(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() < 8 || a.size() > 32) return a == b;
  const auto differ = [&](size_t at) {
    return Load<uint64_t>(a.data() + at) ^ Load<uint64_t>(b.data() + at);
  };
  const size_t last = a.size() - 8;
  if (last <= 8) return (differ(0) | differ(last)) == 0;
  return (differ(0) | differ(8) | differ(last - 8) | differ(last)) == 0;
}

// Borrowed bytes with their hash: a row in RowForm::kKey, or a map key.
struct Key {
  static Key Of(std::string_view bytes) {
    return {bytes.data(), static_cast<uint32_t>(bytes.size()), HashBytes(bytes)};
  }
  std::string_view bytes() const { return {data, size}; }

  const char* data;
  uint32_t size;
  uint32_t hash;
};

// `columns` are the fields of `key_type`, a row type that may have none.
std::span<Key> EncodeKeys(const Type& key_type, std::span<const Column> columns, uint32_t size,
                          Arena& arena);

// The columns of such keys. Strings point into them.
std::span<Column> DecodeKeys(const Type& key_type, std::span<const Key> keys, Arena& arena);

// The key groups that a subtask owns.
struct KeyGroups {
  // The group of a row in RowForm::kKey. Throws if it is not one of these.
  uint32_t Of(std::string_view key) const;
  uint32_t count() const { return last - first + 1; }

  uint32_t first;
  uint32_t last;
  uint32_t max_parallelism;
};

}  // namespace millrace
