// What an operator does with a row that fails. Flink's `json` format calls the operators that are
// chained to its source inside the block that ignores parse errors, so there such a row is dropped.
// A deletion is not: it comes from a tombstone, which Flink emits without calling the format.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <memory>

#include "core/arena.h"
#include "core/batch.h"
#include "operators/operator.h"

namespace millrace {

enum class OnRowFailure : uint8_t { kFail, kDrop };

// How far an operator has come with some rows.
struct RowProgress {
  uint32_t end = 0;                      // The results of the rows before it are emitted.
  std::exception_ptr failure = nullptr;  // That row's, if it failed.
};

// Throws `failure` unless its row is to be dropped. A lack of memory is no fault of the row.
void RethrowUnlessDropped(const std::exception_ptr& failure, OnRowFailure on_failure);

// Gives all rows to `step`, which returns a RowProgress. Resets `arena` before each call.
template <typename Step>
void ProcessAllRows(const Batch& batch, OnRowFailure on_failure, Host& host, Arena& arena,
                    Step step) {
  // A step may work on all its rows before it finds the first failure, so it then gets few.
  constexpr uint32_t kRowsBehindFailure = 16;
  uint32_t limit = kMaxBatchRows;
  for (uint32_t first = 0;;) {
    arena.Reset();
    const uint32_t count = std::min(limit, batch.size - first);
    const RowProgress progress =
        step(count == batch.size ? batch : batch.Slice(first, count, arena));
    first += progress.end;
    limit = std::min(2 * limit, kMaxBatchRows);
    if (progress.failure) {
      const bool deletes = batch.kind(first) == RowKind::kDelete;
      RethrowUnlessDropped(progress.failure, deletes ? OnRowFailure::kFail : on_failure);
      ++first;
      limit = kRowsBehindFailure;
    }
    if (first == batch.size) return;
    host.CheckCancelled();
  }
}

// For an operator of one input that fails on a NULL in this field.
std::unique_ptr<Operator> HandlingNulls(std::unique_ptr<Operator> op, int field,
                                        OnRowFailure on_failure);

}  // namespace millrace
