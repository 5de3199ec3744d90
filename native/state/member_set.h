// The entries of one map: an array, and a hash index over it once it is too long to scan. All zeros
// is an empty set, and it has no destructor, so it can lie in an entry.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "state/hash_index.h"
#include "state/key.h"
#include "state/pool_vector.h"

namespace millrace {

// A handle on one entry of a map.
class Member {
 public:
  // 8-aligned.
  std::string_view key() const { return {reinterpret_cast<const char*>(this + 1), key_size_}; }

 private:
  friend class MapTable;
  friend class MemberSet;
  friend class TimerTable;

  // The key's bytes follow, and then, 8-aligned, the value.
  uint32_t key_size_ : 31;
  uint32_t was_lent_ : 1;
  uint32_t position_ : 29;
  // As table.h explains.
  uint32_t is_clean_ : 1;
  uint32_t is_stored_ : 1;
  // Only records that the map has no such key, where the tier would have to be asked.
  uint32_t is_ghost_ : 1;
};

class MemberSet {
 public:
  // A member of no set, with a value of zeros.
  static Member* NewMember(std::string_view key, size_t value_size, MemoryPool& pool);
  static void RetireMember(const Member* member, size_t value_size, MemoryPool& pool);
  // Requires: nobody holds it.
  static void FreeMember(const Member* member, size_t value_size, MemoryPool& pool);
  static char* ValueOf(const Member* member) {
    return const_cast<char*>(member->key().data()) + RoundUp(member->key_size_, 8);
  }
  // A snapshot has borrowed the key.
  static void MarkLent(Member* member) {
    if (member->was_lent_ == 0) member->was_lent_ = 1;
  }

  std::span<Member* const> members() const { return members_.items(); }
  uint32_t size() const { return members_.size(); }
  const HashIndex& index() const { return index_; }

  Member* Find(const Key& key) const {
    const auto matches = [&](const Member* member) {
      return SameBytes(member->key(), key.bytes());
    };
    if (index_.size() != 0) return index_.Find<Member>(key.hash, matches);
    for (Member* member : members()) {
      if (matches(member)) return member;
    }
    return nullptr;
  }

  // Adds at the end. `hash` is that of the member's key.
  void Add(Member* member, uint32_t hash, MemoryPool& pool);
  // Adds at the end without indexing, after which Find, Add and Remove may not be called.
  // Requires: there is no index.
  void Append(Member* member, MemoryPool& pool) {
    MILLRACE_CHECK(size() < 1U << 29, "one key has more than 2^29 entries in memory");
    member->position_ = size();
    members_.PushBack(member, pool);
  }
  // The last member takes its place.
  void Remove(const Member* member, MemoryPool& pool);
  // Forgets the members, without freeing them.
  void Clear(MemoryPool& pool);

 private:
  static constexpr uint32_t kLongestScan = 4;

  PoolVector<Member*> members_;
  HashIndex index_;
};

}  // namespace millrace
