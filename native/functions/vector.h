// The values of one expression while a batch is evaluated. They sit at their rows' positions in the
// batch, and only the rows that were asked for hold anything: all else, `nulls` included, is junk.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"
#include "core/type.h"

namespace millrace {

struct Vector {
  static Vector Scalar(const Column& column) { return {column, 0}; }

  // Whether row 0 of `column` stands for all rows.
  bool is_scalar() const { return mask == 0; }
  bool IsNull(uint32_t row) const { return column.IsNull(row & mask); }
  // The given rows as an ordinary column. Requires: they ascend.
  Column Compact(Selection rows, Arena& arena) const;

  Column column;
  uint32_t mask = ~0U;
};

// A TIMESTAMP or TIMESTAMP_LTZ as kernels see it.
struct Timestamp {
  // NOLINTNEXTLINE(modernize-use-nullptr): the check takes the comparison with 0 for a pointer.
  friend auto operator<=>(const Timestamp&, const Timestamp&) = default;

  int64_t millis;
  int32_t nanos;
};

// These tell a body's signature from that of an INT or a text.
struct Date {
  int32_t days;
};
struct TimeOfDay {
  int32_t millis;
};
struct ByteString : std::string_view {};

// Reads non-NULL rows as the C++ type that TypeId names, as bool, or as one of the types above.
template <typename T>
class Reader {
 public:
  explicit Reader(const Vector& vector) : values_(vector.column.data<T>()), mask_(vector.mask) {}
  T operator()(uint32_t row) const { return values_[row & mask_]; }

 private:
  const T* values_;
  uint32_t mask_;
};

template <>
class Reader<Timestamp> {
 public:
  explicit Reader(const Vector& vector) : vector_(vector) {}
  Timestamp operator()(uint32_t row) const {
    row &= vector_.mask;
    return {vector_.column.data<int64_t>()[row], vector_.column.Nanos(row)};
  }

 private:
  Vector vector_;
};

// Reads any row.
template <typename T>
class Reader<std::optional<T>> {
 public:
  explicit Reader(const Vector& vector) : vector_(vector), values_(vector) {}
  std::optional<T> operator()(uint32_t row) const {
    return vector_.IsNull(row) ? std::nullopt : std::optional<T>(values_(row));
  }

 private:
  Vector vector_;
  Reader<T> values_;
};

// `size` if none of that many rows is NULL.
uint32_t FirstNull(const Column& column, uint32_t size);

// Those of `rows` that satisfy `keep`, written to `out`, which may be where `rows` is.
template <typename Predicate>
Selection KeepRows(Selection rows, uint32_t* out, Predicate keep) {
  size_t count = 0;
  for (const uint32_t row : rows) {
    out[count] = row;
    count += keep(row) ? 1 : 0;
  }
  return {out, count};
}

// Fills a column with rows from several vectors. Each row may be written once.
class ColumnAssembler {
 public:
  // For rows below `size`.
  ColumnAssembler(const Type& type, uint32_t size, Arena& arena);
  // Continues a column whose buffers nobody shares.
  ColumnAssembler(const Column& begun, uint32_t size, Arena& arena)
      : column_(begun), size_(size), arena_(arena) {}

  // Row `to[i]` takes the value at `from[i]`. Strings are not copied.
  void Copy(const Vector& source, Selection from, Selection to);
  const Column& column() const { return column_; }

 private:
  void CopyInto(Column& target, const Vector& source, Selection from, Selection to);

  Column column_;
  uint32_t size_;
  Arena& arena_;
};

}  // namespace millrace
