// A tier in memory, which checks what Tier requires of its callers.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "state/state_store.h"
#include "state/tier.h"

namespace millrace {

class FakeTier final : public Tier {
 public:
  void Scan(std::string_view prefix, std::string_view from, const Visit& visit) override;
  void Get(std::span<const std::string_view> keys, const Found& found) override;
  void Write(std::span<const TierChange> changes, TierWrite extent) override;
  std::unique_ptr<TierReader> Freeze() override { return std::make_unique<FakeTier>(*this); }
  void Expire(uint16_t table, int64_t ttl) override { ttls_[table] = ttl; }

  // Drops the records that have expired at `now`.
  void Compact(int64_t now);
  size_t size() const { return records_.size(); }
  // How many sequences of ascending keys the writes have made.
  size_t runs() const { return runs_; }

 private:
  std::map<std::string, std::string, std::less<>> records_;
  std::map<uint16_t, int64_t> ttls_;
  std::string last_written_;
  size_t runs_ = 0;
};

// Makes the store spill to a FakeTier. With a limit of 0 it does so after every batch, and reads
// one record at a time.
void SpillBeyond(size_t limit, StateStore& store);

}  // namespace millrace
