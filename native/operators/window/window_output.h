// Emits the rows of windows that update no earlier result.
#pragma once

#include <cstdint>
#include <optional>

#include "operators/operator.h"

namespace millrace {

// A table aggregate's one result holds any number of rows (PackedTableHandler.java).
struct PackedRows {
  Type type;
  uint32_t field = 0;
  uint32_t batch_size = 1024;
};

// Those of `rows` that are `not_empty`, each replaced by the rows that are `packed` into it.
void EmitWindows(const Batch& rows, Selection not_empty, const std::optional<PackedRows>& packed,
                 Output& out);

}  // namespace millrace
