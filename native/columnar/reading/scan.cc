#include "columnar/reading/scan.h"

#include <algorithm>
#include <utility>

#include "columnar/budget_pool.h"
#include "core/json.h"

namespace millrace::reading {
namespace {

// Less would refuse ordinary files, and more is no ordinary file's need.
constexpr size_t kLeastMemory = size_t{64} << 20;
constexpr size_t kMostMemory = size_t{1} << 30;

}  // namespace

Scan::Scan(const Json& config, std::shared_ptr<MemoryBudget> shared_budget)
    : type(Type::FromJson(config["type"])),
      demand(Demand::FromJson(config["demand"])),
      batch_size(std::clamp<int>(config["batchSize"].AsInt(), 1, kMaxBatchRows)),
      conventions(static_cast<Conventions>(config["conventions"].AsInt())),
      zone(config["zone"].is_null() ? TimeZone() : TimeZone::FromJson(config["zone"])),
      budget(std::move(shared_budget)),
      memory_limit(budget ? std::clamp(budget->limit(), kLeastMemory, kMostMemory) : kMostMemory),
      pool(std::make_shared<BudgetPool>(budget, memory_limit)) {}

}  // namespace millrace::reading
