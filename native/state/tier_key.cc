#include "state/tier_key.h"

#include "core/big_endian.h"
#include "state/crc32c.h"

namespace millrace {
namespace {

void StorePrefix(uint32_t key_group, uint16_t table, char* to) {
  Store(to, __builtin_bswap32(key_group << 16 | table));
}

}  // namespace

std::string TierGroupPrefix(uint32_t key_group) {
  return TierTablePrefix(key_group, 0).substr(0, kTierGroupSize);
}

std::string TierTablePrefix(uint32_t key_group, uint16_t table) {
  std::string prefix(kTierTableEnd, '\0');
  StorePrefix(key_group, table, prefix.data());
  return prefix;
}

void SetTierEntryKey(uint32_t key_group, uint16_t table, std::string_view key,
                     std::optional<int64_t> name_space, std::string& to) {
  to.resize(kTierHeaderEnd + key.size() + (name_space ? 8 : 0));
  StorePrefix(key_group, table, to.data());
  Store(to.data() + kTierPrefixSize, static_cast<uint32_t>(key.size()));
  CopyBytes(to.data() + kTierHeaderEnd, key.data(), key.size());
  if (name_space) Store(to.data() + kTierHeaderEnd + key.size(), *name_space);
  Store(to.data() + kTierTableEnd, ExtendCrc32c(0, std::string_view(to).substr(kTierHeaderEnd)));
}

void SetTierTimerKey(uint32_t key_group, uint16_t table, int64_t time, std::string_view identity,
                     std::string& to) {
  to.resize(kTierHeaderEnd);
  StorePrefix(key_group, table, to.data());
  StoreOrdered(to.data() + kTierTableEnd, time);
  to += identity;
}

int64_t TierTimeOf(std::string_view timer_key) {
  return LoadOrdered(timer_key.data() + kTierTableEnd);
}

void AppendTierPosition(uint32_t position, std::string& to) {
  AppendWord(__builtin_bswap32(position), to);
}

}  // namespace millrace
