// The keyed state of one subtask of one operator, with its snapshots (docs/checkpoint-format.md).
// Flink counterpart: a keyed state backend. Destroy it after the operator.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "state/snapshot.h"
#include "state/state_registry.h"
#include "state/table_description.h"

namespace millrace {

class StateStore final : public StateRegistry {
 public:
  // Owns the key groups from `first_key_group` to `last_key_group`, both included.
  StateStore(uint32_t first_key_group, uint32_t last_key_group, uint32_t max_parallelism);

  // All tables as they are, which may outlive the store. Requires: no batch is under way.
  std::unique_ptr<Snapshot> TakeSnapshot();

  // Adds one key group of a snapshot, whose section `source` is about to give. Throws if that is
  // damaged, newer, or of other tables; the store must then be destroyed.
  // Requires: all tables are declared.
  void RestoreKeyGroup(uint32_t key_group, ByteSource& source);

  // In the order of their declaration.
  std::vector<DeclaredTable> DeclaredTables() const;
};

}  // namespace millrace
