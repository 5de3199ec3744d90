// Joins small batches, so that the operators pay their cost per batch only once.
#pragma once

#include <span>

#include "core/arena.h"
#include "core/batch.h"

namespace millrace::ipc {

// The rows of all the parts, without kinds and timestamps. Strings are not copied.
// Requires: there is a part, and there are at most kMaxBatchRows rows.
Batch ConcatenateColumns(std::span<const Batch> parts, Arena& arena);

}  // namespace millrace::ipc
