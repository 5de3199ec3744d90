#include "core/column.h"

#include <array>
#include <cstring>
#include <new>

#include "core/errors.h"
#include "core/process_wide.h"

namespace millrace {
namespace {

constexpr auto kAllRows = [] {
  std::array<uint32_t, kMaxBatchRows> rows{};
  for (uint32_t row = 0; row < kMaxBatchRows; ++row) rows[row] = row;
  return rows;
}();

// Not const, because columns point at it; nothing writes it.
std::array<Int128, kMaxBatchRows> absent_values;

template <typename T>
T* GatherValues(const void* values, Selection rows, Arena& arena) {
  const T* __restrict from = static_cast<const T*>(values);
  T* __restrict to = arena.Allocate<T>(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) to[i] = from[rows[i]];
  return to;
}

// Gives `column` a field for each index below `count`.
template <typename MakeField>
void SetFields(Column& column, size_t count, Arena& arena, MakeField make_field) {
  column.fields = arena.Allocate<Column>(count);
  column.field_count = static_cast<uint32_t>(count);
  for (size_t i = 0; i < count; ++i) new (&column.fields[i]) Column(make_field(i));
}

}  // namespace

Selection AllRows(uint32_t size) {
  MILLRACE_CHECK(size <= kMaxBatchRows, "a batch is too long");
  return {kAllRows.data(), size};
}

uint8_t* NullsIfAny(uint8_t* nulls, uint32_t size) {
  return nulls != nullptr && std::memchr(nulls, 1, size) != nullptr ? nulls : nullptr;
}

Column Column::Allocate(const Type& type, uint32_t size, Arena& arena) {
  Column column{.layout = type.layout()};
  if (column.layout == Layout::kFields) {
    SetFields(column, type.children.size(), arena,
              [&](size_t i) { return Allocate(type.children[i], size, arena); });
  } else {
    column.values = arena.AllocateAligned(size * ValueWidth(column.layout));
  }
  return column;
}

Column Column::Absent(Layout layout) {
  return {.values = absent_values.data(), .nulls = process_wide::AbsentNulls(), .layout = layout};
}

Column Column::Absent(const Type& type, Arena& arena) {
  Column column = Absent(type.layout());
  if (column.layout == Layout::kFields) {
    SetFields(column, type.children.size(), arena,
              [&](size_t i) { return Absent(type.children[i], arena); });
  }
  return column;
}

bool Column::is_absent() const { return nulls == process_wide::AbsentNulls(); }

Column Column::Slice(uint32_t first, Arena& arena) const {
  if (first == 0 || is_absent()) return *this;
  Column slice = *this;
  if (nulls != nullptr) slice.nulls += first;
  if (nanos != nullptr) slice.nanos += first;
  if (layout == Layout::kFields) {
    SetFields(slice, field_count, arena, [&](size_t i) { return fields[i].Slice(first, arena); });
  } else {
    slice.values = data<char>() + first * ValueWidth(layout);
  }
  return slice;
}

Column Column::Gather(Selection rows, Arena& arena) const {
  if (is_absent()) return *this;
  Column gathered = *this;
  if (nulls != nullptr) {
    gathered.nulls =
        NullsIfAny(GatherValues<uint8_t>(nulls, rows, arena), static_cast<uint32_t>(rows.size()));
  }
  if (nanos != nullptr) gathered.nanos = GatherValues<int32_t>(nanos, rows, arena);
  if (layout == Layout::kFields) {
    SetFields(gathered, field_count, arena,
              [&](size_t i) { return fields[i].Gather(rows, arena); });
  } else {
    WithBits(layout,
             [&]<typename Bits>() { gathered.values = GatherValues<Bits>(values, rows, arena); });
  }
  return gathered;
}

}  // namespace millrace
