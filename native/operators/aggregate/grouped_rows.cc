#include "operators/aggregate/grouped_rows.h"

#include <algorithm>

#include "core/errors.h"

namespace millrace {

int8_t* SignsOf(const Batch& batch, Arena& arena) {
  auto* signs = arena.Allocate<int8_t>(batch.size);
  if (const RowKind* kinds = batch.kinds) {
    std::transform(kinds, kinds + batch.size, signs,
                   [](RowKind kind) -> int8_t { return IsAccumulate(kind) ? 1 : -1; });
  } else {
    std::fill_n(signs, batch.size, 1);
  }
  return signs;
}

void FailOnRetraction() {
  throw UserError("java.lang.RuntimeException",
                  "An aggregation received a retraction, but its input is declared insert-only.");
}

void RejectRetractions(const Batch& batch) {
  if (batch.kinds != nullptr && !std::all_of(batch.kinds, batch.kinds + batch.size, IsAccumulate)) {
    FailOnRetraction();
  }
}

}  // namespace millrace
