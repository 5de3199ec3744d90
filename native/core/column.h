// One field of up to kMaxBatchRows rows. A column is a view: it owns nothing, is copied freely,
// and does not know its length. Its memory is usually in the arena of the operator that made it.
// Java reads and writes columns in place, so the members' offsets are fixed (jni/java_layout.cc).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/type.h"

namespace millrace {

inline constexpr uint32_t kMaxBatchRows = 4096;

// Positions of rows in a batch.
using Selection = std::span<const uint32_t>;

// 0, 1, ..., size - 1. Requires: size <= kMaxBatchRows.
Selection AllRows(uint32_t size);

struct Column {
  // Uninitialised values for `size` rows, with no `nulls` and no `nanos`; a row's fields likewise.
  static Column Allocate(const Type& type, uint32_t size, Arena& arena);
  // All NULL, for any number of rows, at no cost per row. Stands in for what nobody demands.
  // Its buffers are shared and must not be written.
  static Column Absent(const Type& type, Arena& arena);
  static Column Absent(Layout layout);  // With no fields yet.

  template <typename T>
  T* data() const {
    return static_cast<T*>(values);
  }
  bool IsNull(uint32_t row) const { return nulls != nullptr && nulls[row] != 0; }
  int32_t Nanos(uint32_t row) const { return nanos == nullptr ? 0 : nanos[row]; }
  bool is_absent() const;
  std::span<Column> children() const { return {fields, field_count}; }

  // The rows from `first` on.
  Column Slice(uint32_t first, Arena& arena) const;
  // The given rows, which may repeat. Strings are not copied.
  Column Gather(Selection rows, Arena& arena) const;

  // An array of the C++ type that TypeId names. At a NULL the value is arbitrary, and a
  // string_view may dangle.
  void* values = nullptr;
  // 1 at a NULL, else 0; or nullptr if there is none. Where a row is NULL, so are its fields.
  uint8_t* nulls = nullptr;
  // A timestamp's nanoseconds within its millisecond, or nullptr for zeros. As in Flink, a
  // TIMESTAMP(3) may carry some until it is stored or sent.
  int32_t* nanos = nullptr;
  Column* fields = nullptr;
  uint32_t field_count = 0;
  Layout layout = Layout::kBits8;
  // Flink would hold these texts, arrays or maps as Java objects rather than bytes, which changes
  // how it compares them: two such texts are ordered by UTF-16 units, any others by UTF-8 bytes.
  // Lost when stored or sent.
  bool java_objects = false;
};

// `nulls` if any of its `size` rows is NULL, else nullptr.
uint8_t* NullsIfAny(uint8_t* nulls, uint32_t size);

}  // namespace millrace
