// From the values of a Parquet column to those of ours.
#pragma once

#include <parquet/types.h>

#include <cstddef>
#include <cstdint>

#include "columnar/reading/scan.h"
#include "core/type.h"

namespace parquet {
class ColumnDescriptor;
}  // namespace parquet

namespace millrace::reading {

// Values without gaps for NULLs.
struct DenseValues {
  char* values;
  int32_t* nanos;  // Of timestamps.
};

struct Conversion {
  enum class Kind : uint8_t { kCopy, kCast, kBytes, kDecimal, kMicrosOfDay, kTimestamp };

  // What the scan's stock reader makes of such a column. Refuses if it fails, or might.
  static Conversion Choose(const parquet::ColumnDescriptor& column, const Type& type, bool nested,
                           const Scan& scan);

  // `from` is what Parquet's decoder gives. Bytes are not copied. Refuses a value on which stock
  // fails or overflows.
  void Apply(const void* from, size_t count, DenseValues to) const;

  // Whether the stock reader can decode such pages of this column.
  bool Allows(parquet::Encoding::type encoding) const;

  Kind kind = Kind::kCopy;
  parquet::Type::type physical = parquet::Type::UNDEFINED;
  int fixed_length = 0;
  Layout layout = Layout::kBits8;
  bool keeps_order = true;  // So that the file's statistics bound our values.
  bool allows_dictionary = true;
  bool allows_newer_encodings = true;  // Than PLAIN and dictionaries.
  bool allows_byte_streams = true;

  Int128 decimal_bound = 0;  // The least magnitude that has too many digits.

  int64_t nanos_per_unit = 1;
  // A negative number of units must be a whole multiple of this many nanoseconds.
  int64_t negative_step = 1;
  int32_t nanos_step = 1;          // Times are rounded down to this.
  const TimeZone* zone = nullptr;  // If times go through java.sql.Timestamp.
};

}  // namespace millrace::reading
