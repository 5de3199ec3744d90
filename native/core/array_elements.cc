#include "core/array_elements.h"

#include <string_view>
#include <type_traits>

namespace millrace {
namespace {

// What `read(array, slot)` gives for each element that is not NULL.
template <typename T, typename Read>
T* ReadEach(std::span<const ArrayElement> elements, size_t width, Arena& arena, Read read) {
  T* values = arena.Allocate<T>(elements.size());
  for (size_t i = 0; i < elements.size(); ++i) {
    const ArrayElement element = elements[i];
    values[i] = element.is_null() ? T{} : read(element.array, element.slot(width));
  }
  return values;
}

const char* ReadRow(const char* array, size_t slot) { return ReadBytesField(array, slot).data(); }

int64_t ReadMillis(const char* array, size_t slot) {
  return Load<int64_t>(array + Load<uint32_t>(array + slot + 4));
}

template <typename T>
T ReadFixed(const char* array, size_t slot) {
  return Load<T>(array + slot);
}

}  // namespace

ElementForm ElementForm::Of(const Type& element) {
  if (element.id == TypeId::kFloat) return {Kind::kFloat, 4};
  if (element.id == TypeId::kDouble) return {Kind::kDouble, 8};
  if (element.stores_nanos()) return {Kind::kNanos, 8};
  if (element.is_text() || element.is_binary()) return OfStrings();
  if (element.id == TypeId::kNull) return {Kind::kBits64, 8};
  switch (element.layout()) {
    case Layout::kBits8:
      return {Kind::kBits8, 1};
    case Layout::kBits16:
      return {Kind::kBits16, 2};
    case Layout::kBits32:
      return {Kind::kBits32, 4};
    case Layout::kBits64:
      return {Kind::kBits64, 8};
    case Layout::kBits128:
      return {Kind::kWideDecimal, 8};
    default:
      return {Kind::kBytes, 8};
  }
}

void ArrayView::GetAll(ElementForm form, Datum* to) const {
  using enum ElementForm::Kind;
  // Each call has a loop of its own, in which the form is a constant.
  const auto get_all = [ array = *this, to ](ElementForm known) __attribute__((always_inline)) {
    for (uint32_t i = 0; i < array.size(); ++i) to[i] = array.Get(known, i);
  };
  if (form.width == 4) return get_all({kBits32, 4});
  if (form.kind == kBits64 || form.kind == kDouble) return get_all({kBits64, 8});
  if (form.kind >= kString) return get_all({kBytes, 8});
  get_all(form);
}

Column DecodeElements(const Type& type, std::span<const ArrayElement> elements,
                      const Demand& demand, Arena& arena) {
  if (demand.is_nothing()) return Column::Absent(type, arena);
  const auto size = static_cast<uint32_t>(elements.size());
  auto* nulls = arena.Allocate<uint8_t>(size);
  for (uint32_t i = 0; i < size; ++i) nulls[i] = elements[i].is_null() ? 1 : 0;
  Column column{.nulls = NullsIfAny(nulls, size), .layout = type.layout()};
  if (column.layout == Layout::kFields) {
    const char** rows = ReadEach<const char*>(elements, 8, arena, ReadRow);
    column.fields = DecodeRows(type, {rows, size}, demand, arena).data();
    column.field_count = static_cast<uint32_t>(type.children.size());
  } else if (type.stores_nanos()) {
    column.values = ReadEach<int64_t>(elements, 8, arena, ReadMillis);
    column.nanos = ReadEach<int32_t>(elements, 8, arena, ReadFixed<int32_t>);
  } else {
    WithBits(column.layout, [&]<typename Bits>() {
      if constexpr (std::is_same_v<Bits, std::string_view>) {
        column.values = ReadEach<Bits>(elements, 8, arena, ReadBytesField);
      } else if constexpr (std::is_same_v<Bits, UInt128>) {
        column.values = ReadEach<Int128>(elements, 8, arena, ReadWideDecimalField);
      } else {
        column.values = ReadEach<Bits>(elements, sizeof(Bits), arena, ReadFixed<Bits>);
      }
    });
  }
  return column;
}

}  // namespace millrace
