// How a map table holds lists of rows. A list's first few rows are packed into its head. The others
// are spilled, each to a member of its own, so that no change costs more for a long list. Spilled
// rows are linked by their turns, which count up from 1: all in a ring with the head, whose turn is
// 0, and those with one hash in a chain.
//
//   role    key                           blob
//   head    sort_key                      (size:u64 row)*
//   row     sort_key born:i64 turn:u64    row
//   chain   sort_key born:i64 hash:u32
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/unaligned.h"
#include "operators/rank/lease.h"
#include "state/crc32c.h"

namespace millrace {

// The fixed part of every member.
struct ListRecord {
  enum class Role : uint8_t { kHead, kRow, kChain };
  static constexpr uint32_t kMostPackedRows = 16;
  static constexpr size_t kMostPackedBytes = 1024;

  // Without a TTL it ends before `born`.
  static constexpr uint32_t Size(bool has_ttl) {
    return has_ttl ? sizeof(ListRecord) : offsetof(ListRecord, born);
  }
  static ListRecord Read(const char* fixed, bool has_ttl) {
    if (has_ttl) return Load<ListRecord>(fixed);
    ListRecord record;
    std::memcpy(static_cast<void*>(&record), fixed, Size(false));
    return record;
  }
  void Write(char* fixed, bool has_ttl) const {
    if (has_ttl) return Store(fixed, *this);
    std::memcpy(fixed, this, Size(false));
  }

  // Whether a row that is appended goes into `blob`, the head's.
  bool HasRoom(std::string_view blob, std::string_view row) const {
    if (spilled != 0) return false;
    return packed == 0 ||
           (packed < kMostPackedRows && blob.size() + row.size() <= kMostPackedBytes);
  }
  bool IsMarked(uint32_t index) const { return ((marks >> index) & 1) != 0; }

  Role role = Role::kHead;
  uint8_t packed = 0;
  uint16_t marks = 0;  // A bit for each row in the blob.
  uint32_t spilled = 0;
  // In a head or a chain, these two are its last and its first row.
  uint64_t previous = 0;
  uint64_t next = 0;
  uint64_t next_in_chain = 0;
  int64_t born = 0;  // Tells a list's members from those that an expired one has left behind.
  Lease lease = {};
};

inline void AppendPacked(std::string_view row, std::string& to) {
  AppendWord<uint64_t>(row.size(), to);
  to.append(row);
}

// Removes and returns the first row.
inline std::string_view TakePacked(std::string_view& packed) {
  const std::string_view row(packed.data() + 8, Load<uint64_t>(packed.data()));
  packed.remove_prefix(8 + row.size());
  return row;
}

// Makes the keys of one list's rows and chains. Each is valid until the next is made.
class SpillKeys {
 public:
  void Begin(std::string_view sort_key, int64_t born) {
    AppendWord(born, key_.assign(sort_key));
    prefix_size_ = key_.size();
  }
  std::string_view Row(uint64_t turn) { return With(turn); }
  std::string_view Chain(std::string_view row) { return With(ExtendCrc32c(0, row)); }

  static uint64_t TurnOf(std::string_view row_key) {
    return Load<uint64_t>(row_key.data() + row_key.size() - 8);
  }

 private:
  template <typename T>
  std::string_view With(T suffix) {
    key_.resize(prefix_size_);
    AppendWord(suffix, key_);
    return key_;
  }

  std::string key_;
  size_t prefix_size_ = 0;
};

}  // namespace millrace
