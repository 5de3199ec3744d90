#include "state/member_set.h"

#include <cstring>
#include <new>

namespace millrace {
namespace {

size_t MemberSize(size_t key_size, size_t value_size) {
  return sizeof(Member) + RoundUp(key_size, 8) + value_size;
}

}  // namespace

Member* MemberSet::NewMember(std::string_view key, size_t value_size, MemoryPool& pool) {
  char* block = pool.Allocate(MemberSize(key.size(), value_size));
  auto* member = new (block) Member{};
  member->key_size_ = static_cast<uint32_t>(key.size());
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

void MemberSet::FreeMember(const Member* member, size_t value_size, MemoryPool& pool) {
  pool.Free(member, MemberSize(member->key_size_, value_size));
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
  Member* last = members().back();
  members_[member->position_] = last;
  last->position_ = member->position_;
  members_.PopBack(pool);
}

void MemberSet::Clear(MemoryPool& pool) {
  members_.Clear(pool);
  index_.Clear(pool);
}

}  // namespace millrace
