#include "functions/vector.h"

#include <algorithm>

namespace millrace {
namespace {

template <typename T>
void CopyValues(const void* source, uint32_t mask, Selection from, void* target, Selection to) {
  const T* __restrict in = static_cast<const T*>(source);
  T* __restrict out = static_cast<T*>(target);
  for (size_t i = 0; i < from.size(); ++i) out[to[i]] = in[from[i] & mask];
}

bool HasNull(const Vector& vector, Selection rows) {
  if (vector.column.nulls == nullptr) return false;
  uint8_t any = 0;
  for (const uint32_t row : rows) any |= vector.column.nulls[row & vector.mask];
  return any != 0;
}

}  // namespace

Column Vector::Compact(Selection rows, Arena& arena) const {
  if (is_scalar()) {
    return column.Gather({arena.AllocateZeroed<uint32_t>(rows.size()), rows.size()}, arena);
  }
  if (rows.empty() || rows.back() + 1 == rows.size()) return column;
  return column.Gather(rows, arena);
}

uint32_t FirstNull(const Column& column, uint32_t size) {
  if (column.nulls == nullptr) return size;
  return static_cast<uint32_t>(std::find(column.nulls, column.nulls + size, 1) - column.nulls);
}

ColumnAssembler::ColumnAssembler(const Type& type, uint32_t size, Arena& arena)
    : column_(Column::Allocate(type, size, arena)), size_(size), arena_(arena) {
  column_.java_objects = column_.layout == Layout::kBytes;
}

void ColumnAssembler::Copy(const Vector& source, Selection from, Selection to) {
  if (from.empty()) return;
  // The mark is per column, so it survives only if every source has it.
  if (!source.column.is_absent() && !source.column.java_objects) column_.java_objects = false;
  CopyInto(column_, source, from, to);
}

void ColumnAssembler::CopyInto(Column& target, const Vector& source, Selection from, Selection to) {
  const Column& column = source.column;
  if (HasNull(source, from)) {
    if (target.nulls == nullptr) target.nulls = arena_.AllocateZeroed<uint8_t>(size_);
    CopyValues<uint8_t>(column.nulls, source.mask, from, target.nulls, to);
  }
  if (column.nanos != nullptr) {
    if (target.nanos == nullptr) target.nanos = arena_.AllocateZeroed<int32_t>(size_);
    CopyValues<int32_t>(column.nanos, source.mask, from, target.nanos, to);
  }
  switch (target.layout) {
    case Layout::kBits8:
      return CopyValues<uint8_t>(column.values, source.mask, from, target.values, to);
    case Layout::kBits16:
      return CopyValues<uint16_t>(column.values, source.mask, from, target.values, to);
    case Layout::kBits32:
      return CopyValues<uint32_t>(column.values, source.mask, from, target.values, to);
    case Layout::kBits64:
      return CopyValues<uint64_t>(column.values, source.mask, from, target.values, to);
    case Layout::kBits128:
      return CopyValues<Int128>(column.values, source.mask, from, target.values, to);
    case Layout::kBytes:
      return CopyValues<std::string_view>(column.values, source.mask, from, target.values, to);
    case Layout::kFields:
      for (uint32_t i = 0; i < target.field_count; ++i) {
        CopyInto(target.fields[i], {column.fields[i], source.mask}, from, to);
      }
  }
}

}  // namespace millrace
