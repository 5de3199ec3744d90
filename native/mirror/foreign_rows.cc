#include "mirror/foreign_rows.h"

#include "core/array_elements.h"
#include "core/map_types.h"
#include "mirror/flink_bytes.h"

namespace millrace {
namespace {

constexpr uint8_t kLastRowKind = 3;
constexpr size_t kLongestDecimal = 16;

void Require(bool condition) {
  if (!condition) throw UnreadableEntry("is corrupt: a binary row does not fit its type");
}

std::string_view Within(std::string_view holder, uint64_t offset, uint64_t size) {
  Require(offset + size <= holder.size());
  return holder.substr(offset, size);
}

uint32_t CheckArray(const Type& element, std::string_view array);

void CheckMap(const Type& key, const Type& value, std::string_view map) {
  const std::string_view keys = Within(map, 4, Load<uint32_t>(Within(map, 0, 4).data()));
  Require(CheckArray(key, keys) == CheckArray(value, map.substr(4 + keys.size())));
}

// A NULL's slot is read like any other, so it is checked too.
void CheckSlot(const Type& type, std::string_view holder, size_t slot, bool is_null) {
  if (type.layout() <= Layout::kBits64 && !type.stores_nanos()) return;
  const auto word = Load<uint64_t>(holder.data() + slot);
  if (type.stores_nanos()) {
    Within(holder, word >> 32, 8);
    return;
  }
  if ((word >> 63) != 0) return Require((type.is_text() || type.is_binary()) && word >> 56 < 0x88);
  const std::string_view bytes = Within(holder, word >> 32, static_cast<uint32_t>(word));
  if (is_null && bytes.empty()) return;
  if (type.id == TypeId::kDecimal) Require(bytes.size() <= kLongestDecimal);
  if (type.id == TypeId::kRow) CheckRow(type, bytes);
  if (type.id == TypeId::kArray) CheckArray(type.children.at(0), bytes);
  if (type.id == TypeId::kMap) CheckMap(type.children.at(0), type.children.at(1), bytes);
  if (type.id == TypeId::kMultiset) CheckMap(type.children.at(0), MultisetCountType(), bytes);
}

// Returns the number of elements.
uint32_t CheckArray(const Type& element, std::string_view array) {
  const auto size = Load<uint32_t>(Within(array, 0, 4).data());
  const size_t width = ElementForm::Of(element).width;
  const size_t header_size = ArrayHeaderSize(size);
  Within(array, header_size, size * width);
  for (size_t i = 0; i < size; ++i) {
    if (ArrayView(array).IsNull(i)) continue;
    CheckSlot(element, array, header_size + i * width, false);
  }
  return size;
}

}  // namespace

void CheckRow(const Type& type, std::string_view row) {
  const RowShape shape(type.children.size());
  Require(row.size() >= shape.fixed_size && static_cast<uint8_t>(row[0]) <= kLastRowKind);
  for (size_t field = 0; field < type.children.size(); ++field) {
    CheckSlot(type.children[field], row, shape.slot(field), RowShape::IsNull(row.data(), field));
  }
}

std::string RewriteRow(const Type& type, std::string_view row, RowForm form, Arena& scratch) {
  CheckRow(type, row);
  scratch.Reset();
  const char* start = row.data();
  const std::span<Column> columns = DecodeRows(type, {&start, 1}, Demand::Everything(), scratch);
  std::string rewritten(EncodeRows(type, columns, 1, form, scratch)[0]);
  rewritten[0] = row[0];
  return rewritten;
}

}  // namespace millrace
