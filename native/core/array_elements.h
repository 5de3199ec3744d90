// Reads the elements of ARRAY, MAP and MULTISET values, one by one or as columns.
// Flink counterparts: BinaryArrayData and BinaryMapData.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"
#include "core/datum.h"
#include "core/demand.h"
#include "core/row_codec.h"
#include "core/type.h"
#include "core/unaligned.h"

namespace millrace {

// An array is a count, null bits in 4-byte words, a slot per element, and what fits no slot.
constexpr size_t ArrayHeaderSize(size_t size) { return 4 + RoundUp(size, 32) / 8; }
inline uint32_t ArraySize(const char* array) { return Load<uint32_t>(array); }

// A map is two arrays. A multiset is a map whose values are counts.
inline const char* MapKeys(const char* map) { return map + 4; }
inline const char* MapValues(const char* map) { return MapKeys(map) + Load<uint32_t>(map); }
inline std::string_view MapKeys(std::string_view map) {
  return {MapKeys(map.data()), MapValues(map.data())};
}
inline std::string_view MapValues(std::string_view map) {
  return {MapValues(map.data()), map.data() + map.size()};
}

// How an array holds the elements of a type.
struct ElementForm {
  enum class Kind : uint8_t {
    kBits8,
    kBits16,
    kBits32,
    kBits64,
    kFloat,
    kDouble,
    kNanos,        // The slot has the nanoseconds, and points at the milliseconds.
    kWideDecimal,  // The slot points at 16 bytes.
    kString,       // Text and binary: the slot has up to seven bytes, or points at more.
    kBytes,        // The slot always points.
  };

  static ElementForm Of(const Type& element);
  static constexpr ElementForm OfStrings() { return {Kind::kString, 8}; }

  bool fits_slot() const { return kind <= Kind::kDouble; }

  // The value, not NULL, of a slot in an array or in a binary row.
  Datum Read(const char* holder, size_t slot) const {
    const char* at = holder + slot;
    switch (kind) {
      case Kind::kBits8:
        return {{Load<uint8_t>(at), 0}, false};
      case Kind::kBits16:
        return {{Load<uint16_t>(at), 0}, false};
      case Kind::kBits32:
      case Kind::kFloat:
        return {{Load<uint32_t>(at), 0}, false};
      case Kind::kBits64:
      case Kind::kDouble:
        return {{Load<uint64_t>(at), 0}, false};
      case Kind::kNanos:
        return {{Load<uint64_t>(holder + Load<uint32_t>(at + 4)), Load<uint32_t>(at)}, false};
      case Kind::kWideDecimal:
        return Datum::Of(ReadWideDecimalField(holder, slot));
      default:
        return Datum::Of(ReadBytesField(holder, slot));
    }
  }

  Kind kind;
  uint8_t width;  // Of a slot.
};

class ArrayView {
 public:
  explicit ArrayView(const char* array)
      : array_(array), size_(ArraySize(array)), header_size_(ArrayHeaderSize(size_)) {}
  explicit ArrayView(std::string_view array) : ArrayView(array.data()) {}

  const char* data() const { return array_; }
  uint32_t size() const { return size_; }
  const char* slots() const { return array_ + header_size_; }
  // Where in the array an element's slot is.
  size_t slot(size_t index, size_t width) const { return header_size_ + index * width; }

  bool IsNull(size_t index) const { return ((array_[4 + index / 8] >> (index % 8)) & 1) != 0; }
  bool HasNull() const {
    uint32_t bits = 0;
    for (size_t at = 4; at < header_size_; at += 4) bits |= Load<uint32_t>(array_ + at);
    return bits != 0;
  }

  // Of an element that fits its slot. A NULL reads as zero.
  template <typename T>
  T Fixed(size_t index) const {
    return Load<T>(slots() + index * sizeof(T));
  }
  // Of a string, a collection or a row. A NULL reads as empty.
  std::string_view Bytes(size_t index) const { return ReadBytesField(array_, slot(index, 8)); }

  Datum Get(ElementForm form, size_t index) const {
    return IsNull(index) ? Datum() : form.Read(array_, slot(index, form.width));
  }
  // Requires: `to` has room for all.
  void GetAll(ElementForm form, Datum* to) const;

 private:
  const char* array_;
  uint32_t size_;
  uint32_t header_size_;
};

struct ArrayElement {
  bool is_null() const { return ArrayView(array).IsNull(index); }
  size_t slot(size_t width) const { return ArrayView(array).slot(index, width); }

  const char* array;
  uint32_t index;
};

// Strings point into the arrays. There may be more than kMaxBatchRows elements, but then no column
// may be absent. Requires: `type` is not NULL's.
Column DecodeElements(const Type& type, std::span<const ArrayElement> elements,
                      const Demand& demand, Arena& arena);

}  // namespace millrace
