// Flink's values in Parquet's PLAIN encoding.
// Counterparts: the ParquetRowDataWriter of flink-parquet and of Paimon, and Iceberg's
// FlinkParquetWriters. We store the same numbers, also where theirs are odd.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "columnar/writing/page_buffer.h"
#include "columnar/writing/write_spec.h"
#include "core/column.h"

namespace millrace::writing {

// Some values of a column, none of which is NULL.
struct Values {
  const Column* column = nullptr;
  const uint32_t* rows = nullptr;  // Or nullptr for the first `count`.
  uint32_t count = 0;
};

// Throws UserError for a value that the leaf cannot hold.
void AppendPlain(const WriteSpec& spec, const Leaf& leaf, const Values& values, PageBuffer& to);

// Calls `visit` with each value's bytes, which for a string are those after its length.
template <typename Visit>
void ForEachPlain(std::string_view plain, size_t width, Visit visit) {
  for (const char* at = plain.data(); at != plain.data() + plain.size();) {
    const std::string_view value =
        width == 0 ? std::string_view(at + 4, Load<uint32_t>(at)) : std::string_view(at, width);
    visit(value);
    at = value.data() + value.size();
  }
}

}  // namespace millrace::writing
