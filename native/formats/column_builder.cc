#include "formats/column_builder.h"

#include <cstring>
#include <new>

#include "core/binary_collections.h"
#include "core/map_types.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace {

ColumnBuilder::ColumnBuilder(const Type& type, const Demand& demand, uint32_t capacity,
                             Memory& memory)
    : column_{.layout = type.layout(), .java_objects = type.layout() == Layout::kBytes},
      row_mask_(demand.is_nothing() ? 0 : ~uint32_t{0}),
      type_(type),
      memory_(memory) {
  Arena& buffers = memory.buffers;
  const size_t rows = is_demanded() ? capacity : 1;
  column_.values = buffers.AllocateZeroed<Int128>((rows * ValueWidth(column_.layout) + 15) / 16);
  column_.nulls = buffers.Allocate<uint8_t>(rows);
  std::memset(column_.nulls, 1, rows);
  if (type.is_timestamp()) column_.nanos = buffers.AllocateZeroed<int32_t>(rows);

  parts_.reserve(type.children.size() + 1);
  if (type.id == TypeId::kRow) {
    for (size_t i = 0; i < type.children.size(); ++i) {
      parts_.emplace_back(type.children[i], demand.field(i), capacity, memory);
    }
    return;
  }
  const auto add_part = [&](const Type& part) {
    const bool is_key = type.id != TypeId::kArray && parts_.empty();
    parts_.emplace_back(part, is_demanded() || is_key ? Demand::Everything() : Demand::Nothing(),
                        kMaxElements, memory);
  };
  for (const Type& child : type.children) add_part(child);
  if (type.id == TypeId::kMultiset) add_part(MultisetCountType());
}

void ColumnBuilder::SetArray(uint32_t row, uint32_t size, Arena& arena) {
  SetPresent(row);
  if (is_demanded()) {
    const ColumnBuilder& elements = parts_[0];
    At<std::string_view>(row) =
        EncodeArray(elements.type(), elements.Finish(size, arena), size, arena);
    memory_.collection_bytes += At<std::string_view>(row).size();
  }
  ClearParts(size);
}

void ColumnBuilder::SetMap(uint32_t row, uint32_t size, Selection order, Arena& arena) {
  SetPresent(row);
  if (is_demanded()) {
    const auto encode = [&](const ColumnBuilder& part) {
      return EncodeArray(part.type(), part.Finish(size, arena).Gather(order, arena),
                         static_cast<uint32_t>(order.size()), arena);
    };
    At<std::string_view>(row) = EncodeMap(encode(parts_[0]), encode(parts_[1]), arena);
    memory_.collection_bytes += At<std::string_view>(row).size();
  }
  ClearParts(size);
}

void ColumnBuilder::ClearParts(uint32_t size) {
  for (ColumnBuilder& part : parts_) part.Clear(0, size);
}

void ColumnBuilder::Copy(uint32_t from, uint32_t to) {
  if (!is_demanded()) return;
  column_.nulls[to] = column_.nulls[from];
  if (column_.nanos != nullptr) column_.nanos[to] = column_.nanos[from];
  if (column_.layout == Layout::kFields) {
    for (ColumnBuilder& field : parts_) field.Copy(from, to);
  } else {
    WithBits(column_.layout, [&]<typename Bits>() { At<Bits>(to) = At<Bits>(from); });
  }
}

void ColumnBuilder::Clear(uint32_t first, uint32_t count) {
  if (!is_demanded()) return;
  std::memset(column_.nulls + first, 1, count);
  if (column_.layout != Layout::kFields) return;
  for (ColumnBuilder& field : parts_) field.Clear(first, count);
}

Column ColumnBuilder::Finish(uint32_t size, Arena& arena) const {
  if (!is_demanded()) return Column::Absent(type_, arena);
  Column column = column_;
  column.nulls = NullsIfAny(column.nulls, size);
  if (column.nanos != nullptr) {
    int32_t any = 0;
    for (uint32_t row = 0; row < size; ++row) any |= column.nanos[row];
    if (any == 0) column.nanos = nullptr;
  }
  if (column.layout == Layout::kFields) {
    column.field_count = static_cast<uint32_t>(parts_.size());
    column.fields = arena.Allocate<Column>(parts_.size());
    for (size_t i = 0; i < parts_.size(); ++i) {
      new (&column.fields[i]) Column(parts_[i].Finish(size, arena));
    }
  }
  return column;
}

}  // namespace millrace
// NOLINTEND(misc-no-recursion)
