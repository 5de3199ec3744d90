#include "columnar/ipc/column_reader.h"

#include <algorithm>
#include <limits>
#include <new>
#include <optional>

#include "columnar/ipc/unsure.h"
#include "core/array_elements.h"
#include "core/binary_collections.h"
#include "core/java_hash_map.h"
#include "core/pick.h"
#include "core/unaligned.h"
#include "functions/number/decimal.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::ipc {
namespace {

// Fluss takes a timestamp's days for an int.
constexpr int64_t kMaxMillis = int64_t{std::numeric_limits<int32_t>::max()} * 86'400'000;

// Fails at a time before 1970 within a millisecond, as Fluss does.
template <int64_t kUnitsPerMilli>
void SplitTimestamps(const int64_t* stored, uint32_t count, Column& column, Arena& arena) {
  auto* millis = arena.Allocate<int64_t>(count);
  auto* nanos = arena.Allocate<int32_t>(count);
  int32_t any = 0;
  for (uint32_t row = 0; row < count; ++row) {
    const int64_t value = column.IsNull(row) ? 0 : stored[row];
    millis[row] = value / kUnitsPerMilli;
    nanos[row] = static_cast<int32_t>(value % kUnitsPerMilli * (1'000'000 / kUnitsPerMilli));
    any |= nanos[row];
  }
  Require(any >= 0);
  column.values = millis;
  column.nanos = any == 0 ? nullptr : nanos;
}

// The client copies the entries into a HashMap, and the connector copies that into another.
std::string_view MakeMap(const Type& type, std::span<const Datum> keys,
                         std::span<const Datum> values, Arena& arena) {
  const Type& key = type.children[0];
  for (int copy = 0; copy < 2 && keys.size() > 1; ++copy) {
    Require(key.children.empty() && key.id != TypeId::kRow);
    const std::optional<Selection> order = JavaHashMapOrder(key, keys, arena);
    if (!order) throw Unsure();
    keys = Pick(keys, *order, arena);
    values = Pick(values, *order, arena);
  }
  return EncodeMap(EncodeArray(ElementForm::Of(key), keys, arena),
                   EncodeArray(ElementForm::Of(type.children[1]), values, arena), arena);
}

}  // namespace

Column ColumnReader::Read(const StoredField& field, Rows rows, const Demand& demand) {
  if (demand.is_nothing()) {
    if (MayFail(field)) Read(field, rows, Demand::Nullness());
    return Column::Absent(field.type, arena_);
  }
  Require(uint64_t{rows.first} + rows.count <= message_.node(field.node).length);
  Column column{.nulls = ReadNulls(field, rows), .layout = field.type.layout()};
  if (column.layout != Layout::kFields) {
    ReadValues(field, rows, column);
    return column;
  }
  rows.null_parents = column.nulls;
  column.field_count = static_cast<uint32_t>(field.children.size());
  column.fields = arena_.Allocate<Column>(column.field_count);
  for (uint32_t i = 0; i < column.field_count; ++i) {
    new (&column.fields[i]) Column(Read(field.children[i], rows, demand.field(i)));
  }
  return column;
}

bool ColumnReader::MayFail(const StoredField& field) const {
  const bool has_elements = field.type.id != TypeId::kRow;
  return field.type.stores_nanos() ||
         (!field.type.nullable && message_.node(field.node).null_count != 0) ||
         std::ranges::any_of(field.children, [&](const StoredField& child) {
           return MayFail(child) || (has_elements && child.type.id == TypeId::kChar);
         });
}

uint8_t* ColumnReader::ReadNulls(const StoredField& field, Rows rows) {
  if (message_.node(field.node).null_count == 0) return const_cast<uint8_t*>(rows.null_parents);
  uint8_t* nulls = ReadBits(field.validity, rows, 1);
  uint8_t any_own = 0;
  for (uint32_t row = 0; row < rows.count; ++row) {
    const uint8_t parent = rows.null_parents == nullptr ? 0 : rows.null_parents[row];
    any_own |= nulls[row] & ~parent;
    nulls[row] |= parent;
  }
  // Fluss does not look for a NULL where the type allows none.
  Require(field.type.nullable || any_own == 0);
  return NullsIfAny(nulls, rows.count);
}

uint8_t* ColumnReader::ReadBits(size_t buffer, Rows rows, uint8_t flip) {
  const std::string_view bits = message_.Buffer(buffer);
  Require(uint64_t{rows.first} + rows.count <= 8 * bits.size());
  auto* bytes = arena_.Allocate<uint8_t>(rows.count);
  for (size_t row = 0, bit = rows.first; row < rows.count; ++row, ++bit) {
    bytes[row] = ((static_cast<uint8_t>(bits[bit / 8]) >> (bit % 8)) & 1) ^ flip;
  }
  return bytes;
}

// Not const, because columns point at them; nothing writes them.
char* ColumnReader::Values(size_t buffer, Rows rows, size_t width) {
  const std::string_view values = message_.Buffer(buffer);
  Require((uint64_t{rows.first} + rows.count) * width <= values.size());
  return const_cast<char*>(values.data()) + rows.first * width;
}

// One more than there are rows, and in order.
std::span<const uint32_t> ColumnReader::Offsets(const StoredField& field, Rows rows) {
  ++rows.count;
  const std::span offsets(
      reinterpret_cast<const uint32_t*>(Values(field.validity + 1, rows, sizeof(uint32_t))),
      rows.count);
  Require(std::ranges::is_sorted(offsets));
  return offsets;
}

void ColumnReader::ReadValues(const StoredField& field, Rows rows, Column& column) {
  using enum TypeId;
  switch (field.type.id) {
    case kBoolean:
      column.values = ReadBits(field.validity + 1, rows, 0);
      return;
    case kDecimal:
      return ReadDecimals(field, rows, column);
    case kTime:
      return ReadTimes(field, rows, column);
    case kTimestamp:
    case kTimestampLtz:
      return ReadTimestamps(field, rows, column);
    case kChar:
    case kVarchar:
    case kBinary:
    case kVarbinary:
      return ReadStrings(field, rows, column);
    case kArray:
    case kMap:
      return ReadCollections(field, rows, column);
    default:
      column.values = Values(field.validity + 1, rows, ValueWidth(column.layout));
  }
}

void ColumnReader::ReadDecimals(const StoredField& field, Rows rows, Column& column) {
  const char* stored = Values(field.validity + 1, rows, sizeof(Int128));
  column.values = arena_.AllocateAligned(rows.count * ValueWidth(column.layout));
  for (uint32_t row = 0; row < rows.count; ++row) {
    const Int128 value = column.IsNull(row) ? 0 : Load<Int128>(stored + row * sizeof(Int128));
    Require(FitsPrecision(value, field.type.precision));
    if (column.layout == Layout::kBits128) {
      column.data<Int128>()[row] = value;
    } else {
      column.data<int64_t>()[row] = static_cast<int64_t>(value);
    }
  }
}

// The connector refuses a table with any TIME but one of seconds.
void ColumnReader::ReadTimes(const StoredField& field, Rows rows, Column& column) {
  Require(field.type.precision == 0);
  const auto* seconds =
      reinterpret_cast<const uint32_t*>(Values(field.validity + 1, rows, sizeof(uint32_t)));
  auto* millis = arena_.Allocate<uint32_t>(rows.count);
  for (uint32_t row = 0; row < rows.count; ++row) millis[row] = seconds[row] * 1000;
  column.values = millis;
}

// Arrow's unit is the coarsest of four that holds the precision.
void ColumnReader::ReadTimestamps(const StoredField& field, Rows rows, Column& column) {
  const int precision = field.type.precision;
  auto* stored = reinterpret_cast<int64_t*>(Values(field.validity + 1, rows, sizeof(int64_t)));
  if (precision > 6) return SplitTimestamps<1'000'000>(stored, rows.count, column, arena_);
  if (precision > 3) return SplitTimestamps<1000>(stored, rows.count, column, arena_);
  const int64_t limit = precision == 0 ? kMaxMillis / 1000 : kMaxMillis;
  for (uint32_t row = 0; row < rows.count; ++row) {
    Require((stored[row] >= -limit && stored[row] <= limit) || column.IsNull(row));
  }
  column.values = stored;
  if (precision > 0) return;
  auto* millis = arena_.Allocate<int64_t>(rows.count);
  for (uint32_t row = 0; row < rows.count; ++row) {
    millis[row] = column.IsNull(row) ? 0 : stored[row] * 1000;
  }
  column.values = millis;
}

void ColumnReader::ReadStrings(const StoredField& field, Rows rows, Column& column) {
  auto* strings = arena_.Allocate<std::string_view>(rows.count);
  column.values = strings;
  if (field.type.id == TypeId::kBinary) {
    const auto width = static_cast<size_t>(field.type.precision);
    const char* bytes = Values(field.validity + 1, rows, width);
    for (uint32_t row = 0; row < rows.count; ++row) strings[row] = {bytes + row * width, width};
    return;
  }
  const std::span offsets = Offsets(field, rows);
  const std::string_view buffer = message_.Buffer(field.validity + 2);
  Require(offsets.back() <= buffer.size());
  const char* bytes = buffer.empty() ? "" : buffer.data();
  for (uint32_t row = 0; row < rows.count; ++row) {
    strings[row] = {bytes + offsets[row], offsets[row + 1] - offsets[row]};
  }
}

void ColumnReader::ReadCollections(const StoredField& field, Rows rows, Column& column) {
  const std::span offsets = Offsets(field, rows);
  const Rows parts{offsets.front(), offsets.back() - offsets.front()};
  Require(parts.count <= kMaxElements);
  const bool is_map = field.type.id == TypeId::kMap;
  const std::span elements = ReadElements(field.children[0], parts);
  const std::span values = is_map ? ReadElements(field.children[1], parts) : elements;
  const ElementForm form = ElementForm::Of(field.children[0].type);

  auto* collections = arena_.AllocateZeroed<std::string_view>(rows.count);
  for (uint32_t row = 0; row < rows.count; ++row) {
    if (column.IsNull(row)) continue;
    const auto own = [&](std::span<const Datum> all) {
      return all.subspan(offsets[row] - parts.first, offsets[row + 1] - offsets[row]);
    };
    collections[row] = is_map ? MakeMap(field.type, own(elements), own(values), arena_)
                              : EncodeArray(form, own(elements), arena_);
  }
  column.values = collections;
  column.java_objects = true;
}

std::span<const Datum> ColumnReader::ReadElements(const StoredField& field, Rows rows) {
  if (rows.count == 0) return {};  // Arrow may leave out the buffers of no elements.
  const Column column = Read(field, rows, Demand::Everything());
  const std::span datums(arena_.Allocate<Datum>(rows.count), rows.count);
  GetDatums(field.type, column, datums, arena_);
  if (field.type.id == TypeId::kChar) {
    // Of an element, Fluss takes as many bytes as the type has characters.
    Require(std::ranges::all_of(datums, [&](const Datum& text) {
      return text.is_null || text.bytes().size() == static_cast<size_t>(field.type.precision);
    }));
  }
  return datums;
}

}  // namespace millrace::ipc
// NOLINTEND(misc-no-recursion)
