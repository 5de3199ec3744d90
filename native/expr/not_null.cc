#include "expr/not_null.h"

#include <cstring>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

Column AsWritten(const Column& column, const Type& type, uint32_t size, Arena& arena,
                 const uint8_t* references) {
  if (type.nullable) return column;
  const bool primitive = type.id != TypeId::kNull && type.id != TypeId::kDecimal &&
                         !type.is_timestamp() && column.layout < Layout::kBits128;
  if (!(primitive || type.is_text()) || NullsIfAny(column.nulls, size) == nullptr) return column;
  Column filled = Column::Allocate(type, size, arena);
  filled.java_objects = column.java_objects;
  const size_t width = ValueWidth(column.layout);
  CopyBytes(filled.values, column.values, size * width);
  for (uint32_t row = 0; row < size; ++row) {
    if (!column.IsNull(row)) continue;
    if (references != nullptr && references[row] != 0) {
      if (filled.nulls == nullptr) filled.nulls = arena.AllocateZeroed<uint8_t>(size);
      filled.nulls[row] = 1;
    } else if (type.is_text()) {
      filled.data<std::string_view>()[row] = "";
    } else if (type.id == TypeId::kFloat) {
      filled.data<float>()[row] = -1;
    } else if (type.id == TypeId::kDouble) {
      filled.data<double>()[row] = -1;
    } else {
      std::memset(filled.data<char>() + row * width, type.id == TypeId::kBoolean ? 0 : 0xFF, width);
    }
  }
  return filled;
}

}  // namespace millrace
