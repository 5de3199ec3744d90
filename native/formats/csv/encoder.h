// Columns to lines of CSV, byte for byte as Flink writes them.
// Flink counterparts: RowDataToCsvConverters, and Jackson's CsvEncoder for the quoting.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"
#include "core/type.h"

namespace millrace::csv {

// The characters are ASCII.
struct EncodeOptions {
  char delimiter = ',';
  std::optional<char> quote = '"';
  std::string null_literal;
};

struct Lines {
  std::string_view text;
  std::span<const uint32_t> ends;  // Of each line in `text`.
};

// Why rows of this type are never encoded, if that is so.
std::optional<std::string> Refusal(const Type& row_type);

// A line for each of `rows`, in `arena`. Gives nothing if they are for Flink's own encoder: one has
// invalid UTF-8, a year outside 1 to 9999 or a time outside the day, or they may exceed 256 MiB.
// Requires: no refusal.
std::optional<Lines> Encode(const Type& row_type, std::span<const Column> columns, Selection rows,
                            const EncodeOptions& options, Arena& arena);

}  // namespace millrace::csv
