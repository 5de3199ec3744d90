// Drops expired records while RocksDB compacts: Tier::Expire.
// Threading: any thread.
#pragma once

#include <rocksdb/compaction_filter.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace millrace {

class Expiry final : public rocksdb::CompactionFilterFactory {
 public:
  void Set(uint16_t table, int64_t ttl);

  const char* Name() const override { return "millrace.Expiry"; }
  std::unique_ptr<rocksdb::CompactionFilter> CreateCompactionFilter(
      const rocksdb::CompactionFilter::Context&) override;

 private:
  std::mutex mutex_;
  std::map<uint16_t, int64_t> ttls_;
};

}  // namespace millrace
