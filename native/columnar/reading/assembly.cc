#include "columnar/reading/assembly.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <string_view>

#include "columnar/reading/refusal.h"
#include "core/binary_collections.h"
#include "core/unaligned.h"

namespace millrace::reading {
namespace {

using Source = Field::Source;

constexpr const char* kContradiction = "the levels of its columns contradict each other";

// Column::nulls of a field, from a leaf that is the field or lies within it.
uint8_t* FindNulls(const Stripe& stripe, Levels levels, uint32_t size, Arena& arena) {
  const int16_t* __restrict definitions = stripe.definitions;
  if (stripe.repetitions == nullptr) {
    if (stripe.value_count == size) return nullptr;
    uint8_t* __restrict nulls = arena.Allocate<uint8_t>(size);
    for (size_t i = 0; i < size; ++i) nulls[i] = definitions[i] < levels.defined ? 1 : 0;
    return NullsIfAny(nulls, size);
  }
  auto* nulls = arena.Allocate<uint8_t>(stripe.level_count);
  size_t count = 0;
  for (size_t i = 0; i < stripe.level_count; ++i) {
    nulls[count] = definitions[i] < levels.defined ? 1 : 0;
    count += stripe.repetitions[i] <= levels.depth && definitions[i] >= levels.placed ? 1 : 0;
  }
  Require(count == size, kContradiction);
  return NullsIfAny(nulls, size);
}

// Leaves a gap at each NULL.
template <typename T>
T* Spread(const void* dense, size_t count, const uint8_t* nulls, uint32_t size, Arena& arena) {
  const T* __restrict from = static_cast<const T*>(dense);
  T* __restrict to = reinterpret_cast<T*>(arena.AllocateAligned(size * sizeof(T)));
  if (count == 0) return to;
  if (nulls == nullptr) {
    CopyBytes(to, from, size * sizeof(T));
    return to;
  }
  constexpr uint64_t kEightNulls = 0x0101'0101'0101'0101;
  size_t row = 0;
  for (; row + 8 <= size; row += 8) {
    const auto eight = Load<uint64_t>(nulls + row);
    if (eight == 0) {
      std::memcpy(to + row, from, 8 * sizeof(T));
      from += 8;
    } else if (eight != kEightNulls) {
      for (size_t i = row; i < row + 8; ++i) {
        to[i] = *from;
        from += 1 - nulls[i];
      }
    }
  }
  for (; row < size; ++row) {
    to[row] = *from;
    from += 1 - nulls[row];
  }
  return to;
}

Column AssembleLeaf(const Field& field, const Stripe& stripe, uint32_t size, Arena& arena) {
  Column column{.nulls = FindNulls(stripe, field.levels, size, arena),
                .layout = field.type->layout()};
  const size_t count = stripe.value_count;
  WithBits(column.layout, [&]<typename Bits>() {
    column.values = Spread<Bits>(stripe.values, count, column.nulls, size, arena);
  });
  if (stripe.nanos == nullptr) return column;
  int32_t any = 0;
  for (size_t i = 0; i < count; ++i) any |= stripe.nanos[i];
  if (any != 0) column.nanos = Spread<int32_t>(stripe.nanos, count, column.nulls, size, arena);
  return column;
}

// Makes those rows NULL too, in a copy.
Column WithNulls(Column column, const uint8_t* nulls, uint32_t size, Arena& arena) {
  auto* both = arena.Allocate<uint8_t>(size);
  for (uint32_t row = 0; row < size; ++row) both[row] = column.IsNull(row) ? 1 : nulls[row];
  column.nulls = both;
  const std::span<Column> fields = column.children();
  if (!fields.empty()) column.fields = arena.Allocate<Column>(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    new (&column.fields[i]) Column(WithNulls(fields[i], nulls, size, arena));
  }
  return column;
}

// An absent column is too short for the elements of a batch's arrays.
Column AllNull(const Type& type, uint32_t size, Arena& arena) {
  auto* nulls = arena.Allocate<uint8_t>(size);
  std::memset(nulls, 1, size);
  return WithNulls(Column::Allocate(type, size, arena), nulls, size, arena);
}

// `around` are the NULLs of the row that holds the part, if any.
void CheckNulls(const Field& field, const Column& part, const uint8_t* around, uint32_t size) {
  if (part.is_absent() || part.nulls == around) return;
  if (part.nulls == nullptr) throw Refusal(kContradiction);
  uint8_t strays = 0;
  if (around != nullptr) {
    for (size_t row = 0; row < size; ++row) strays |= around[row] & ~part.nulls[row];
  }
  Require(strays == 0, kContradiction);
  Require(!field.refuses_nulls || (around != nullptr && std::memcmp(around, part.nulls, size) == 0),
          "it has a NULL in a field that is NOT NULL");
}

Column AssembleRow(const Field& field, std::span<const Stripe> stripes, uint32_t size,
                   Arena& arena) {
  Column column{.fields = arena.Allocate<Column>(field.parts.size()),
                .field_count = static_cast<uint32_t>(field.parts.size()),
                .layout = Layout::kFields};
  if (field.leaf >= 0) column.nulls = FindNulls(stripes[field.leaf], field.levels, size, arena);
  for (size_t i = 0; i < field.parts.size(); ++i) {
    Column part = Assemble(field.parts[i], stripes, size, arena);
    if (column.nulls != nullptr && field.parts[i].source == Source::kConstant &&
        !part.is_absent()) {
      part = WithNulls(part, column.nulls, size, arena);
    }
    CheckNulls(field.parts[i], part, column.nulls, size);
    new (&column.fields[i]) Column(part);
  }
  return column;
}

// Where the elements of each of `size` collections begin, and where the last ones end.
const uint32_t* FindOffsets(const Stripe& stripe, Levels levels, uint32_t size, Arena& arena) {
  auto* offsets = arena.Allocate<uint32_t>(stripe.level_count + 1);
  size_t collections = 0;
  uint32_t elements = 0;
  bool goes_on = false;
  for (size_t i = 0; i < stripe.level_count; ++i) {
    const bool has_element = stripe.definitions[i] > levels.defined;
    if (stripe.repetitions[i] <= levels.depth) {
      if (stripe.definitions[i] >= levels.placed) offsets[collections++] = elements;
      goes_on = has_element;
    } else {
      Require(goes_on && has_element, kContradiction);
    }
    elements += has_element && stripe.repetitions[i] <= levels.depth + 1 ? 1 : 0;
  }
  Require(collections == size, kContradiction);
  offsets[size] = elements;
  return offsets;
}

Column AssembleCollection(const Field& field, std::span<const Stripe> stripes, uint32_t size,
                          Arena& arena) {
  const Stripe& stripe = stripes[field.leaf];
  const uint32_t* offsets = FindOffsets(stripe, field.levels, size, arena);
  const uint32_t count = offsets[size];
  std::array<std::span<Datum>, 2> elements;
  std::array<ElementForm, 2> forms{};
  for (size_t i = 0; i < field.parts.size(); ++i) {
    const Field& part = field.parts[i];
    elements[i] = {arena.Allocate<Datum>(count), count};
    forms[i] = ElementForm::Of(*part.type);
    const Column column = Assemble(part, stripes, count, arena);
    if (count > 0) CheckNulls(part, column, nullptr, count);
    GetDatums(*part.type, column, elements[i], arena);
  }

  auto* values = arena.Allocate<std::string_view>(size);
  const Column column{.values = values,
                      .nulls = FindNulls(stripe, field.levels, size, arena),
                      .layout = Layout::kBytes,
                      .java_objects = field.java_objects};
  for (uint32_t row = 0; row < size; ++row) {
    if (column.IsNull(row)) continue;
    const auto encode = [&](size_t i) {
      return EncodeArray(forms[i],
                         elements[i].subspan(offsets[row], offsets[row + 1] - offsets[row]), arena);
    };
    values[row] = field.parts.size() == 1 ? encode(0) : EncodeMap(encode(0), encode(1), arena);
  }
  return column;
}

}  // namespace

Column Assemble(const Field& field, std::span<const Stripe> stripes, uint32_t size, Arena& arena) {
  if (!field.is_read) return Column::Absent(*field.type, arena);
  switch (field.source) {
    case Source::kConstant:
      return field.constant;
    case Source::kLeaf:
      return AssembleLeaf(field, stripes[field.leaf], size, arena);
    case Source::kRow:
      return AssembleRow(field, stripes, size, arena);
    case Source::kCollection:
      return AssembleCollection(field, stripes, size, arena);
    default:
      return AllNull(*field.type, size, arena);
  }
}

}  // namespace millrace::reading
