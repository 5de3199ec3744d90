// Reads the elements of ARRAY, MAP and MULTISET values as columns.
// Flink counterparts: BinaryArrayData and BinaryMapData.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/arena.h"
#include "core/column.h"
#include "core/demand.h"
#include "core/type.h"
#include "core/unaligned.h"

namespace millrace {

inline uint32_t ArraySize(const char* array) { return Load<uint32_t>(array); }

// A map is two arrays. A multiset is a map whose values are counts.
inline const char* MapKeys(const char* map) { return map + 4; }
inline const char* MapValues(const char* map) { return MapKeys(map) + Load<uint32_t>(map); }

struct ArrayElement {
  bool is_null() const { return ((array[4 + index / 8] >> (index % 8)) & 1) != 0; }
  // Where in the array its value is, if each takes `width` bytes.
  size_t slot(size_t width) const { return 4 + RoundUp(ArraySize(array), 32) / 8 + index * width; }

  const char* array;
  uint32_t index;
};

// Strings point into the arrays. Requires: `type` is not NULL's.
Column DecodeElements(const Type& type, std::span<const ArrayElement> elements,
                      const Demand& demand, Arena& arena);

}  // namespace millrace
