// For encoders that write a column's value as they write an array's element.
#pragma once

#include <cstdint>

#include "core/column.h"
#include "core/datum.h"
#include "core/type.h"

namespace millrace {

// Requires: the column is no ROW.
inline Datum DatumAt(const Column& column, uint32_t row) {
  Datum value;
  if (column.IsNull(row)) return value;
  WithBits(column.layout, [&]<typename Bits>() { value = Datum::Of(column.data<Bits>()[row]); });
  if (column.nanos != nullptr) value.bits[1] = column.nanos[row];
  return value;
}

}  // namespace millrace
