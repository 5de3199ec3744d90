// The keyed state of one subtask of one operator, with its snapshots (docs/checkpoint-format.md).
// Flink counterpart: a keyed state backend. Destroy it after the operator.
//
// When the budget asks for memory, the store writes its changes to the tier and drops its whole
// pool. That is the one way to give scattered entries' memory back, and the tables need no order of
// use: hot keys are read again once.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/memory_budget.h"
#include "state/snapshot.h"
#include "state/state_registry.h"
#include "state/table_description.h"

namespace millrace {

class StateStore final : public StateRegistry {
 public:
  using TierFactory = std::function<std::shared_ptr<Tier>()>;

  // Owns the key groups from `first_key_group` to `last_key_group`, both included.
  StateStore(uint32_t first_key_group, uint32_t last_key_group, uint32_t max_parallelism);
  ~StateStore();

  // Without a budget, memory has no limit. `open_tier` must give an empty tier, and is called if
  // the store has none when it first has to shrink.
  void SetBudget(std::shared_ptr<MemoryBudget> budget, TierFactory open_tier);
  // The tables take over what `tier` holds. Throws if that is of other tables.
  // Requires: all tables are declared, and are empty.
  void UseTier(std::shared_ptr<Tier> tier);
  // The time against which TTL is measured, in milliseconds. Requires: no batch is under way.
  void SetTime(int64_t now) { context().now = now; }

  // Afterwards the tier holds everything. Requires: there is one, and no batch is under way.
  void WriteBack();
  // All tables as they are, which may outlive the store. Requires: no batch is under way.
  std::unique_ptr<Snapshot> TakeSnapshot();

  // Adds one key group of a snapshot, whose section `source` is about to give. Throws if that is
  // damaged, newer, or of other tables; the store must then be destroyed.
  // Requires: all tables are declared.
  void RestoreKeyGroup(uint32_t key_group, ByteSource& source);

  // In the order of their declaration.
  std::vector<DeclaredTable> DeclaredTables() const;
  const StateStatistics& statistics() const { return context().statistics; }

 private:
  void Tend() override;
  void FinishCapture();
  void UpdateAccount();
  void WriteChanges();
  void DropCache();

  std::optional<MemoryAccount> account_;
  TierFactory open_tier_;
  size_t bytes_at_write_back_ = 0;  // Of the pool.
};

}  // namespace millrace
