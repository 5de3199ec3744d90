// A row for each element of an array, each entry of a map, and each occurrence in a multiset.
// Flink counterparts: UnnestRowsFunction and UnnestRowsWithOrdinalityFunction.
#pragma once

#include <cstdint>
#include <memory>

#include "core/demand.h"
#include "core/type.h"
#include "operators/table/table_function.h"

namespace millrace {

struct UnnestSpec {
  // Whether `row` has the elements' fields, and then the ordinality. The plan may see them
  // otherwise, as it does those of a structured type.
  bool IsPlain() const;

  Type collection;
  Type row;
  bool with_ordinality = false;
  Demand demand = Demand::Everything();  // On `row`.
  uint32_t batch_size = 0;
};

// Of the last argument. Requires: `spec` is plain.
std::unique_ptr<TableFunction> MakeUnnest(UnnestSpec spec);

}  // namespace millrace
