// The rows of a batch, with their groups numbered from 0 so that accumulators can lie in arrays.
#pragma once

#include <cstdint>
#include <span>

#include "core/arena.h"
#include "core/batch.h"
#include "core/host.h"
#include "state/key.h"

namespace millrace {

struct GroupedRows {
  const Column* columns = nullptr;
  std::span<const uint32_t> groups;  // Of each row.
  const int8_t* signs = nullptr;     // 1 to accumulate a row, -1 to retract it, 0 to skip it.

  // Where each group's views are stored. There are no namespaces outside windows.
  std::span<const Key> keys = {};
  std::span<const int64_t> namespaces = {};
  // The rows that leave their group empty, in order. Later rows of that key are another group's.
  Selection last_rows = {};
  Host* host = nullptr;  // If set, long walks over a view end when the task is cancelled.
};

// GroupedRows::signs by the rows' kinds.
int8_t* SignsOf(const Batch& batch, Arena& arena);

// Fails as Flink does when a retraction reaches aggregates that were planned for insertions.
[[noreturn]] void FailOnRetraction();
void RejectRetractions(const Batch& batch);

}  // namespace millrace
