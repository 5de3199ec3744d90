// Which subtask owns a key.
// Flink counterparts: BinaryRowData.hashCode and KeyGroupRangeAssignment.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

// Murmur3 (32 bits) of whole words.
class Murmur3 {
 public:
  explicit Murmur3(uint32_t seed) : state_(seed) {}

  void Add(uint32_t word) {
    state_ ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
    state_ = std::rotl(state_, 13) * 5 + 0xe6546b64U;
  }

  int32_t Finish(uint32_t byte_count) const {
    uint32_t hash = state_ ^ byte_count;
    hash = (hash ^ hash >> 16) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return static_cast<int32_t>(hash ^ hash >> 16);
  }

 private:
  uint32_t state_;
};

// What hashCode gives for a binary row.
inline int32_t RowHashCode(std::string_view row) {
  Murmur3 hash(42);
  for (size_t i = 0; i < row.size(); i += 4) hash.Add(Load<uint32_t>(row.data() + i));
  return hash.Finish(static_cast<uint32_t>(row.size()));
}

// `key` is a row in RowForm::kKey.
inline uint32_t KeyGroupOf(std::string_view key, uint32_t max_parallelism) {
  Murmur3 hash(0);
  hash.Add(static_cast<uint32_t>(RowHashCode(key)));
  const int64_t spread = hash.Finish(4);
  // The magnitude of the smallest int does not fit an int; Flink takes 0 for it.
  return (static_cast<uint32_t>(spread < 0 ? -spread : spread) & 0x7FFFFFFFU) % max_parallelism;
}

inline uint32_t SubtaskOf(uint32_t key_group, uint32_t max_parallelism, uint32_t parallelism) {
  return key_group * parallelism / max_parallelism;
}

}  // namespace millrace
