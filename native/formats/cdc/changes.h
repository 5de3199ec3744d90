// What the formats of change data capture share: a message has an operation, and images of rows
// from before and after it, in any order. A decoder adds the images as rows, as it meets them.
#pragma once

#include <cstdint>

#include "formats/decoded_rows.h"

namespace millrace::cdc {

enum class Operation : uint8_t { kInsert, kUpdate, kDelete };

// Consecutive rows. An image that is NULL has none.
struct Images {
  uint32_t first = 0;
  uint32_t count = 0;
};

// Turns the images into changes, in Flink's order, and drops those that the operation does not use.
// Returns false if it lacks one that it needs, or room. Requires: they are the last of `rows`.
bool MakeChanges(Operation operation, Images before, Images after, DecodedRows& rows);

}  // namespace millrace::cdc
