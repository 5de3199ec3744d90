#include "rocks/expiry.h"

#include <utility>

#include "core/unaligned.h"
#include "core/wall_clock.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

class ExpiryFilter final : public rocksdb::CompactionFilter {
 public:
  explicit ExpiryFilter(std::map<uint16_t, int64_t> ttls) : ttls_(std::move(ttls)) {}

  const char* Name() const override { return "millrace.Expiry"; }

  bool Filter(int, const rocksdb::Slice& key, const rocksdb::Slice& value, std::string*,
              bool*) const override {
    if (value.size() < sizeof(int64_t) || key == kTierCatalogKey) return false;
    const auto ttl = ttls_.find(TierTableOf(key.ToStringView()));
    return ttl != ttls_.end() && Load<int64_t>(value.data()) <= now_ - ttl->second;
  }

 private:
  const std::map<uint16_t, int64_t> ttls_;
  const int64_t now_ = WallClockMillis();
};

}  // namespace

void Expiry::Set(uint16_t table, int64_t ttl) {
  const std::lock_guard lock(mutex_);
  ttls_[table] = ttl;
}

std::unique_ptr<rocksdb::CompactionFilter> Expiry::CreateCompactionFilter(
    const rocksdb::CompactionFilter::Context&) {
  const std::lock_guard lock(mutex_);
  return ttls_.empty() ? nullptr : std::make_unique<ExpiryFilter>(ttls_);
}

}  // namespace millrace
