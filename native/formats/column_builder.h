// The column of one field, which a decoder fills value by value, and those of the field's parts.
// Every row is NULL until it is set. A field that nobody demands has one place for all its rows, so
// a decoder treats it like any other, and may only save itself the work of making a value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/column.h"
#include "core/demand.h"
#include "core/type.h"

namespace millrace {

class ColumnBuilder {
 public:
  // Of an array or a map. Longer ones are left to Flink.
  static constexpr uint32_t kMaxElements = kMaxBatchRows;

  // What the builders of a row share.
  struct Memory {
    Arena buffers;  // Never reset.
    // Of the arrays and maps that were made, which may be far larger than their messages.
    size_t collection_bytes = 0;
  };

  // `type` and `memory` must outlive the builder. A map's keys are kept even if nobody demands the
  // map, since a repeated one may matter.
  ColumnBuilder(const Type& type, const Demand& demand, uint32_t capacity, Memory& memory);

  const Type& type() const { return type_; }
  bool is_demanded() const { return row_mask_ != 0; }
  // A row's fields, at the row's own positions. Or an element, or a key and a value (a multiset's
  // is an INT), at positions from 0 for each array or map.
  std::span<ColumnBuilder> parts() { return parts_; }

  // Whether Flink's decoder gives texts, arrays or maps as objects, which is the default here.
  void set_java_objects(bool objects) { column_.java_objects = objects; }

  bool IsNull(uint32_t row) const { return column_.nulls[row & row_mask_] != 0; }
  // All that a ROW needs besides its fields.
  void SetPresent(uint32_t row) { column_.nulls[row & row_mask_] = 0; }

  // `T` is the type that TypeId names. Bytes are not copied.
  template <typename T>
  T& At(uint32_t row) const {
    return column_.data<T>()[row & row_mask_];
  }
  int32_t& NanosAt(uint32_t row) const { return column_.nanos[row & row_mask_]; }

  template <typename T>
  void Set(uint32_t row, T value) {
    SetPresent(row);
    At<T>(row) = value;
  }
  void SetTimestamp(uint32_t row, int64_t millis, int32_t nanos) {
    Set(row, millis);
    NanosAt(row) = nanos;
  }
  void SetDecimal(uint32_t row, Int128 unscaled) {
    if (column_.layout == Layout::kBits128) {
      Set(row, unscaled);
    } else {
      Set(row, static_cast<int64_t>(unscaled));
    }
  }

  // These make a value of the first `size` places of the parts, and clear those.
  void SetArray(uint32_t row, uint32_t size, Arena& arena);
  // The map has the entries at the places in `order`.
  void SetMap(uint32_t row, uint32_t size, Selection order, Arena& arena);
  // For an array or a map that is given up after `size` places were touched.
  void ClearParts(uint32_t size);

  // Gives row `to` the value of row `from`.
  void Copy(uint32_t from, uint32_t to);
  // Makes rows NULL again, and their fields.
  void Clear(uint32_t first, uint32_t count);

  // The first `size` rows. Valid until they change or `arena` is reset.
  Column Finish(uint32_t size, Arena& arena) const;

 private:
  Column column_;
  uint32_t row_mask_;
  std::vector<ColumnBuilder> parts_;
  const Type& type_;
  Memory& memory_;
};

}  // namespace millrace
