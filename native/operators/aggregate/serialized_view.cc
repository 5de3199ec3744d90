#include "operators/aggregate/serialized_view.h"

#include <vector>

#include "core/array_elements.h"
#include "core/binary_collections.h"
#include "core/row_codec.h"
#include "operators/aggregate/accumulator_table.h"

namespace millrace {
namespace {

constexpr RowShape kOneField(1);
constexpr size_t kMapStart = 4 + kOneField.fixed_size;

std::string_view EncodeLongs(const int64_t* longs, uint32_t size, Arena& arena) {
  const size_t bytes = RoundUp(ArrayHeaderSize(size) + size_t{8} * size, 8);
  char* array = arena.AllocateZeroed<char>(bytes);
  Store(array, size);
  CopyBytes(array + ArrayHeaderSize(size), longs, size_t{8} * size);
  return {array, bytes};
}

std::string_view EncodeValues(const int64_t* words, uint32_t word_count, uint32_t size,
                              Arena& arena) {
  if (word_count == 1) return EncodeLongs(words, size, arena);
  static const Type kArray = Type::Of(TypeId::kArray);
  auto* arrays = arena.Allocate<std::string_view>(size);
  for (size_t i = 0; i < size; ++i)
    arrays[i] = EncodeLongs(words + i * word_count, word_count, arena);
  return EncodeArray(kArray, {.values = arrays, .layout = Layout::kBytes}, size, arena);
}

std::string_view AsRowOfOneField(std::string_view map, Arena& arena) {
  const size_t row_size = kOneField.fixed_size + RoundUp(map.size(), 8);
  char* bytes = arena.AllocateZeroed<char>(4 + row_size);
  Store(bytes, __builtin_bswap32(static_cast<uint32_t>(row_size)));
  Store(bytes + 4 + kOneField.slot(0), uint64_t{kOneField.fixed_size} << 32 | map.size());
  CopyBytes(bytes + kMapStart, map.data(), map.size());
  return {bytes, 4 + row_size};
}

}  // namespace

Column SerializeViews(const Type& key_type, const Column& keys, const int64_t* words,
                      uint32_t word_count, std::span<const uint32_t> ends, Arena& arena) {
  const ElementForm form = ElementForm::Of(key_type);
  std::vector<Datum> datums(ends.empty() ? 0 : ends.back());
  GetDatums(key_type, keys, datums, arena);
  Arena scratch;
  const auto serialize = [&](uint32_t first, uint32_t size) {
    scratch.Reset();
    const std::string_view map = EncodeMap(
        EncodeArray(form, std::span(datums).subspan(first, size), scratch),
        EncodeValues(words + size_t{first} * word_count, word_count, size, scratch), scratch);
    return AsRowOfOneField(map, arena);
  };
  const std::string_view empty = serialize(0, 0);
  auto* views = arena.Allocate<std::string_view>(ends.size());
  for (uint32_t i = 0, first = 0; i < ends.size(); first = ends[i++]) {
    views[i] = first == ends[i] ? empty : serialize(first, ends[i] - first);
  }
  return {.values = views, .layout = Layout::kBytes};
}

SerializedView::SerializedView(std::string_view bytes, const Type& key_type, uint32_t word_count)
    : key_type_(key_type),
      word_count_(word_count),
      keys_(MapKeys(bytes.data() + kMapStart)),
      values_(MapValues(bytes.data() + kMapStart)) {}

bool SerializedView::IsNull(uint32_t entry) const { return keys_.IsNull(entry); }

std::string_view SerializedView::CopyKey(uint32_t entry, Arena& arena) const {
  if (FitsInSlot(key_type_)) {
    const size_t width = ValueWidth(key_type_.layout());
    auto* slot = reinterpret_cast<char*>(arena.AllocateZeroed<uint64_t>(1));
    CopyBytes(slot, keys_.slots() + entry * width, width);
    return {slot, 8};
  }
  auto slot = Load<uint64_t>(keys_.slots() + size_t{8} * entry);
  std::string_view tail;
  if ((slot >> 63) == 0) {
    const size_t size = key_type_.stores_nanos() ? 8
                        : key_type_.layout() == Layout::kBits128
                            ? 16
                            : RoundUp(static_cast<uint32_t>(slot), 8);
    tail = {keys_.data() + (slot >> 32), size};
    slot = uint64_t{kOneField.fixed_size} << 32 | static_cast<uint32_t>(slot);
  }
  const size_t size = kOneField.fixed_size + tail.size();
  auto* row = reinterpret_cast<char*>(arena.AllocateZeroed<uint64_t>(size / 8));
  Store(row + kOneField.slot(0), slot);
  CopyBytes(row + kOneField.fixed_size, tail.data(), tail.size());
  return {row, size};
}

const char* SerializedView::Words(uint32_t entry) const {
  const char* slot = values_.slots() + size_t{8} * entry;
  if (word_count_ == 1) return slot;
  return ArrayView(values_.data() + (Load<uint64_t>(slot) >> 32)).slots();
}

}  // namespace millrace
