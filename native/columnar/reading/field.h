// Where one field of the source's rows, or a part of one, comes from in one file.
#pragma once

#include <cstdint>
#include <vector>

#include "core/column.h"
#include "core/type.h"

namespace millrace::reading {

// Which of a leaf's levels stand for a field's values.
struct Levels {
  // From this definition level on, the field is not NULL.
  int16_t defined = 0;
  // From this one on it has a place, NULL or not: the collection around it has an element.
  int16_t placed = 0;
  // How many collections are around it. A higher repetition level goes on within the same value.
  int16_t depth = 0;
};

struct Field {
  enum class Source : uint8_t { kMissing, kConstant, kLeaf, kRow, kCollection };

  const Type* type = nullptr;
  Source source = Source::kMissing;
  bool is_read = false;
  bool java_objects = false;
  bool refuses_nulls = false;  // But where the row around it is NULL.
  Levels levels{};
  // Its own leaf, or one within it whose levels are read. None if its levels say nothing.
  int leaf = -1;
  Column constant{};  // For a whole batch.
  std::vector<Field> parts{};
};

}  // namespace millrace::reading
