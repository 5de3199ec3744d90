#include "state/testing/fake_tier.h"

#include "core/errors.h"
#include "state/tier_key.h"

namespace millrace {

void FakeTier::Scan(std::string_view prefix, std::string_view from, const Visit& visit) {
  MILLRACE_CHECK(from.starts_with(prefix), "a scan starts outside its prefix");
  for (auto record = records_.lower_bound(from);
       record != records_.end() && record->first.starts_with(prefix); ++record) {
    if (!visit(record->first, record->second)) return;
  }
}

void FakeTier::Get(std::span<const std::string_view> keys, const Found& found) {
  for (size_t i = keys.size(); i-- > 0;) {
    if (const auto record = records_.find(keys[i]); record != records_.end()) {
      found(i, record->second);
    }
  }
}

void FakeTier::Write(std::span<const TierChange> changes, TierWrite /*extent*/) {
  if (changes.empty()) return;
  if (runs_ == 0 || changes.front().key <= last_written_) ++runs_;
  last_written_ = changes.back().key;
  std::string_view last;
  for (const auto& [kind, key, value] : changes) {
    MILLRACE_CHECK(key > last && key.size() >= kTierPrefixSize, "a key is short or out of order");
    last = key;
    if (kind == TierChange::Kind::kDelete) {
      records_.erase(std::string(key));
      continue;
    }
    std::string& record = records_[std::string(key)];
    const bool adds = kind == TierChange::Kind::kAdd && !record.empty();
    const uint32_t earlier = adds ? Load<uint32_t>(record.data()) : 0;
    record = value;
    if (adds) Store(record.data(), Load<uint32_t>(record.data()) + earlier);
  }
}

void FakeTier::Compact(int64_t now) {
  std::erase_if(records_, [&](const auto& record) {
    const auto ttl = ttls_.find(TierTableOf(record.first));
    return ttl != ttls_.end() && Load<int64_t>(record.second.data()) + ttl->second <= now;
  });
}

void SpillBeyond(size_t limit, StateStore& store) {
  store.SetBudget(std::make_shared<MemoryBudget>(limit),
                  [] { return std::make_shared<FakeTier>(); });
}

}  // namespace millrace
