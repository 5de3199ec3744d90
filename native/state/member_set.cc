#include "state/member_set.h"

#include <cstring>
#include <utility>

namespace millrace {
namespace {

size_t MemberSize(size_t key_size, size_t value_size) {
  return sizeof(Member) + RoundUp(key_size, 8) + value_size;
}

}  // namespace

Member* MemberSet::NewMember(std::string_view key, size_t value_size, MemoryPool& pool) {
  char* block = pool.Allocate(MemberSize(key.size(), value_size));
  auto* member = reinterpret_cast<Member*>(block);
  member->key_size_ = static_cast<uint32_t>(key.size());
  member->was_lent_ = 0;
  CopyBytes(block + sizeof(Member), key.data(), key.size());
  // Most values are one word, which is not worth a call.
  if (value_size == 8) {
    Store<uint64_t>(ValueOf(member), 0);
  } else {
    std::memset(ValueOf(member), 0, value_size);
  }
  return member;
}

void MemberSet::RetireMember(const Member* member, size_t value_size, MemoryPool& pool) {
  pool.Retire(member, MemberSize(member->key_size_, value_size), member->was_lent_ != 0);
}

void MemberSet::Add(Member* member, uint32_t hash, MemoryPool& pool) {
  if (size() >= kLongestScan && index_.size() == 0) {
    for (Member* earlier : members()) index_.Insert(HashBytes(earlier->key()), earlier, pool);
  }
  if (index_.size() != 0) index_.Insert(hash, member, pool);
  Append(member, pool);
}

void MemberSet::Remove(const Member* member, MemoryPool& pool) {
  if (index_.size() != 0) index_.Erase(HashBytes(member->key()), member, pool);
  Swap(member->position_, size() - 1);
  members_.PopBack(pool);
}

void MemberSet::Swap(uint32_t a, uint32_t b) {
  std::swap(members_[a], members_[b]);
  members_[a]->position_ = a;
  members_[b]->position_ = b;
}

void MemberSet::Clear(MemoryPool& pool) {
  members_.Clear(pool);
  index_.Clear(pool);
}

}  // namespace millrace
