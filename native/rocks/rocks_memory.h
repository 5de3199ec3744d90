// The block cache and the write buffers of all RocksDB instances of a slot. The budget is charged
// what they hold, not what they may hold, so the tables have the rest while little is on disk.
// Threading: any thread.
#pragma once

#include <rocksdb/cache.h>
#include <rocksdb/write_buffer_manager.h>

#include <cstddef>
#include <memory>
#include <mutex>

#include "core/memory_budget.h"

namespace millrace {

class RocksMemory {
 public:
  explicit RocksMemory(const std::shared_ptr<MemoryBudget>& budget);

  const std::shared_ptr<rocksdb::Cache>& block_cache() const { return block_cache_; }
  const std::shared_ptr<rocksdb::WriteBufferManager>& write_buffers() const {
    return write_buffers_;
  }
  // Of one instance. It is small, since large writes pass it by.
  size_t write_buffer_size() const { return write_buffer_size_; }

  const std::shared_ptr<MemoryBudget>& budget() const { return account_.budget(); }

  // Brings the budget up to date.
  void Charge();

 private:
  const std::shared_ptr<rocksdb::Cache> block_cache_;
  const std::shared_ptr<rocksdb::WriteBufferManager> write_buffers_;
  const size_t write_buffer_size_;
  std::mutex mutex_;
  MemoryAccount account_;
};

}  // namespace millrace
