// What all the Parquet files of one source's reader share, and the batches made of them.
// Threading: a scan does not change, so any thread may use it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "columnar/conventions.h"
#include "core/arena.h"
#include "core/batch.h"
#include "core/demand.h"
#include "core/memory_budget.h"
#include "core/type.h"
#include "functions/time/time_zone.h"

namespace arrow {
class MemoryPool;
}  // namespace arrow

namespace millrace::reading {

struct Scan {
  // Reads what ParquetScan.java writes. `budget` may be null.
  Scan(const Json& config, std::shared_ptr<MemoryBudget> budget);

  bool is_flink() const { return conventions <= Conventions::kFlinkLocal; }

  Type type;
  Demand demand;
  uint32_t batch_size;
  Conventions conventions;
  TimeZone zone;  // The JVM's, by the rules of java.util.TimeZone.
  std::shared_ptr<MemoryBudget> budget;
  size_t memory_limit;  // Of `pool`.
  std::shared_ptr<arrow::MemoryPool> pool;
};

// Keeps alive what strings point into.
using Owner = std::shared_ptr<const void>;

// A batch with its memory, which may go to another thread and outlive its file's reader.
struct DecodedBatch {
  void Clear() {
    owners.clear();
    arena.Reset();
    batch = {};
  }

  std::shared_ptr<const Scan> scan;  // Its pool must outlive `owners`.
  std::vector<Owner> owners;
  Arena arena;
  Batch batch;
};

}  // namespace millrace::reading
