#include "rocks/rocks_memory.h"

#include <algorithm>

namespace millrace {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

// The tables cache records, so this cache is mainly for filters and indexes.
std::shared_ptr<rocksdb::Cache> NewBlockCache(size_t budget) {
  rocksdb::LRUCacheOptions options;
  options.capacity = std::max(budget / 4, kMebibyte);
  options.num_shard_bits = 2;
  options.high_pri_pool_ratio = 0.95;
  return rocksdb::NewLRUCache(options);
}

}  // namespace

RocksMemory::RocksMemory(const std::shared_ptr<MemoryBudget>& budget)
    : block_cache_(NewBlockCache(budget->limit())),
      write_buffers_(std::make_shared<rocksdb::WriteBufferManager>(
          std::max(budget->limit() / 4, 4 * kMebibyte))),
      write_buffer_size_(std::clamp(budget->limit() / 64, kMebibyte / 4, 16 * kMebibyte)),
      account_(budget, MemoryAccount::Use::kFixed) {}

void RocksMemory::Charge() {
  const std::lock_guard lock(mutex_);
  account_.Set(block_cache_->GetUsage() + write_buffers_->memory_usage());
}

}  // namespace millrace
