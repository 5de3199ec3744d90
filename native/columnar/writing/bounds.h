// The least and the greatest value of a page or a chunk, in parquet-java's order: NaN is above all
// numbers, and -0.0 below 0.0. The lake connectors derive their tables' statistics from these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "columnar/writing/write_spec.h"

namespace millrace::writing {

struct Bounds {
  // None if there are no values. Requires: `plain` is the content of a PageBuffer.
  static std::optional<Bounds> Of(const Leaf& leaf, std::string_view plain);

  void Widen(const Leaf& leaf, const Bounds& other);
  // Strings cut to about `length` bytes, and still bounds. Text stays valid UTF-8.
  // parquet-java's counterpart: BinaryTruncator.
  Bounds Shortened(const Leaf& leaf, size_t length) const;

  bool operator==(const Bounds&) const = default;

  // The bytes of a value, without a string's length.
  std::string min;
  std::string max;
};

// What Iceberg wants to know of floats, and a footer does not tell.
struct FloatSummary {
  // Does nothing for a leaf of another type.
  void Add(const Leaf& leaf, std::string_view plain);

  int64_t nulls = 0;
  int64_t absent = 0;  // Those of them for which not even the enclosing row is there.
  int64_t nans = 0;
  // Of the other values.
  double min = std::numeric_limits<double>::quiet_NaN();
  double max = std::numeric_limits<double>::quiet_NaN();
};

}  // namespace millrace::writing
