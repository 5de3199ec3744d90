// A Bloom filter over the prefixes of all keys that were ever written to a tier. A new key then
// costs one word's test, where RocksDB would consult a filter in each of its sorted runs.
// It has a fixed size, and a full one only ceases to help.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/memory_budget.h"
#include "core/unaligned.h"
#include "state/key.h"
#include "state/tier_key.h"

namespace millrace {

class PrefixFilter {
 public:
  explicit PrefixFilter(const std::shared_ptr<MemoryBudget>& budget);

  // Both require: the key has a whole prefix.
  void Add(std::string_view key) {
    const uint64_t hash = HashOf(key);
    words_[WordOf(hash)] |= BitsOf(hash);
  }
  bool MayHave(std::string_view key) const {
    const uint64_t hash = HashOf(key);
    return (words_[WordOf(hash)] & BitsOf(hash)) == BitsOf(hash);
  }

 private:
  static uint64_t HashOf(std::string_view key) {
    static_assert(kTierPrefixSize == sizeof(uint64_t));
    return MixHash(Load<uint64_t>(key.data()), 0);
  }
  static uint64_t BitsOf(uint64_t hash) {
    const auto bit = [&](int shift) { return uint64_t{1} << ((hash >> shift) & 63); };
    return bit(0) | bit(6) | bit(12);
  }
  size_t WordOf(uint64_t hash) const { return (hash >> 32) * words_.size() >> 32; }

  std::vector<uint64_t> words_;
  MemoryAccount account_;
};

}  // namespace millrace
