// The text of a field or an element as a value. Flink counterpart: CsvToRowDataConverters.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/arena.h"
#include "formats/column_builder.h"

namespace millrace::csv {

enum class Conversion : uint8_t {
  kDone,
  kNullIfLenient,  // It is NULL if parse errors are ignored. Otherwise Flink has to say.
  kUnsure,
};

// Sets the row only if the result is kDone. Requires: the column is no text, ARRAY or ROW, and
// `text` is valid UTF-8 that 32 readable bytes follow.
Conversion ConvertScalar(std::string_view text, ColumnBuilder& column, uint32_t row, Arena& arena);

}  // namespace millrace::csv
