// The keys of records in the tier (docs/checkpoint-format.md). Their order keeps together a key
// group, within it a table, and within that a key's members, or else timers by time.
//
//   entry  = key_group:u16 table:u16 hash:u32 size:u32 key [namespace:i64] member
//   timer  = key_group:u16 table:u16 time:u64 key namespace:i64
//
// The key group, the table and the time are big-endian, and the time has its top bit flipped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

inline constexpr size_t kTierGroupSize = 2;
inline constexpr size_t kTierTableEnd = 4;
// No key is shorter, and all records of one key of a table agree in this many bytes.
inline constexpr size_t kTierPrefixSize = 8;
// Of a timer's time, and of what precedes an entry's key.
inline constexpr size_t kTierHeaderEnd = 12;
// The one record outside all key groups. It names the tables.
inline constexpr std::string_view kTierCatalogKey =
    "\xff\xff"
    "catalog";

std::string TierGroupPrefix(uint32_t key_group);
std::string TierTablePrefix(uint32_t key_group, uint16_t table);
inline uint16_t TierTableOf(std::string_view key) {
  return __builtin_bswap16(Load<uint16_t>(key.data() + kTierGroupSize));
}

// Each of these replaces `to`, whose memory it reuses.
void SetTierEntryKey(uint32_t key_group, uint16_t table, std::string_view key,
                     std::optional<int64_t> name_space, std::string& to);
// `identity` is the key and the namespace. Without one, this comes before all timers of the time.
void SetTierTimerKey(uint32_t key_group, uint16_t table, int64_t time, std::string_view identity,
                     std::string& to);

int64_t TierTimeOf(std::string_view timer_key);
// Where the member starts.
inline size_t TierEntrySize(std::string_view key, bool has_namespace) {
  return kTierHeaderEnd + Load<uint32_t>(key.data() + kTierPrefixSize) + (has_namespace ? 8 : 0);
}

// A list has a record of its size, with no member, and one for each row with this member.
void AppendTierPosition(uint32_t position, std::string& to);

}  // namespace millrace
