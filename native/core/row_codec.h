// Columns to Flink's BinaryRowData and back: the form of every key and every stored row.
// Flink counterparts: BinaryRowWriter and BinaryRowData. Equal values give equal bytes: padding is
// zero, and the row kind in the header is always INSERT.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"
#include "core/demand.h"
#include "core/type.h"

namespace millrace {

// Whether a binary row keeps all of a value in its 8-byte slot.
inline bool FitsInSlot(const Type& type) {
  return type.layout() <= Layout::kBits64 && !type.stores_nanos();
}

// Where a binary row of `arity` fields has its null bits and its 8-byte slots.
struct RowShape {
  explicit constexpr RowShape(size_t arity)
      : header_size((arity + 8 + 63) / 64 * 8), fixed_size(header_size + 8 * arity) {}

  static bool IsNull(const char* row, size_t field) {
    return ((row[field / 8 + 1] >> (field % 8)) & 1) != 0;
  }
  static void SetNull(char* row, size_t field) {
    row[field / 8 + 1] = static_cast<char>(row[field / 8 + 1] | (1 << (field % 8)));
  }
  size_t slot(size_t field) const { return header_size + 8 * field; }

  size_t header_size;
  size_t fixed_size;
};

// Flink has two encodings of a NULL in a wide DECIMAL or TIMESTAMP field.
enum class RowForm : uint8_t {
  kKey,     // Its key selectors reserve the value's room. Key groups depend on that.
  kStored,  // RowDataSerializer does not. Nested rows always have this form.
};

// Each row's bytes, in `arena`: 8-aligned, and a multiple of 8 long.
// `columns` are the fields of `row_type`.
std::span<std::string_view> EncodeRows(const Type& row_type, std::span<const Column> columns,
                                       uint32_t size, RowForm form, Arena& arena);

// The columns of rows in either form. A null pointer gives a row of NULLs. Strings point into the
// rows. Fields that `demand` does not name are absent.
std::span<Column> DecodeRows(const Type& row_type, std::span<const char* const> rows,
                             const Demand& demand, Arena& arena);

// The bytes of a non-NULL field whose layout is kBytes or kFields.
inline std::string_view ReadBytesField(const char* row, size_t slot) {
  const auto word = Load<uint64_t>(row + slot);
  if ((word >> 63) != 0) return {row + slot, (word >> 56) & 0x7F};
  return {row + (word >> 32), static_cast<uint32_t>(word)};
}

// A non-NULL DECIMAL field of more than 18 digits.
Int128 ReadWideDecimalField(const char* row, size_t slot);

}  // namespace millrace
