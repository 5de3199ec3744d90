// Joins small batches, so that the cost per batch is paid only once.
#pragma once

#include <span>

#include "core/arena.h"
#include "core/batch.h"

namespace millrace {

// The rows of all the parts. Strings are not copied. With more than kMaxBatchRows rows, the result
// is fit only for EncodeFrame. Requires: there is a part.
Batch Concatenate(std::span<const Batch> parts, Arena& arena);

}  // namespace millrace
