// Some whole rows of one leaf of a Parquet schema: levels, and the values that are not NULL.
#pragma once

#include <cstddef>
#include <cstdint>

namespace millrace::reading {

struct Stripe {
  const int16_t* definitions = nullptr;  // Or nullptr: all are zero.
  const int16_t* repetitions = nullptr;  // Likewise.
  size_t level_count = 0;
  // Both may be read one past their end.
  const char* values = nullptr;
  const int32_t* nanos = nullptr;
  size_t value_count = 0;
  // Roughly the memory of its strings and collections, once they are copied.
  size_t weight = 0;
};

}  // namespace millrace::reading
