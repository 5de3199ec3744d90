// Flink's logical types, and how a column holds each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace millrace {

class Json;

using Int128 = __int128;
using UInt128 = unsigned __int128;

// The comments give the C++ type of a column's values.
enum class TypeId : uint8_t {
  kNull,               // uint8_t; also symbols and descriptors, which never have a value in a row
  kBoolean,            // uint8_t, 0 or 1
  kTinyInt,            // int8_t
  kSmallInt,           // int16_t
  kInt,                // int32_t
  kBigInt,             // int64_t
  kFloat,              // float
  kDouble,             // double
  kDecimal,            // unscaled: int64_t up to 18 digits, else Int128
  kChar,               // string_view of UTF-8, which may be invalid
  kVarchar,            // string_view of UTF-8, which may be invalid
  kBinary,             // string_view
  kVarbinary,          // string_view
  kDate,               // int32_t days
  kTime,               // int32_t milliseconds, at any precision
  kTimestamp,          // int64_t milliseconds, and Column::nanos
  kTimestampLtz,       // int64_t milliseconds, and Column::nanos
  kIntervalYearMonth,  // int32_t months
  kIntervalDayTime,    // int64_t milliseconds
  kArray,              // string_view of Flink's BinaryArrayData
  kMap,                // string_view of Flink's BinaryMapData
  kMultiset,           // string_view of Flink's BinaryMapData
  kRaw,                // string_view of what the type's serializer writes
  kVariant,            // string_view, as in a binary row
  kRow,                // none, but Column::fields; also structured types
};

// All that code which only moves values has to know about them.
enum class Layout : uint8_t { kBits8, kBits16, kBits32, kBits64, kBits128, kBytes, kFields };

// The size of one element of Column::values.
size_t ValueWidth(Layout layout);

// Calls `body.operator()<Bits>()` with a type that copies a value. Requires: not kFields.
template <typename Body>
void WithBits(Layout layout, Body body) {
  switch (layout) {
    case Layout::kBits8:
      return body.template operator()<uint8_t>();
    case Layout::kBits16:
      return body.template operator()<uint16_t>();
    case Layout::kBits32:
      return body.template operator()<uint32_t>();
    case Layout::kBits64:
      return body.template operator()<uint64_t>();
    case Layout::kBits128:
      return body.template operator()<UInt128>();
    default:
      return body.template operator()<std::string_view>();
  }
}

struct Type {
  static constexpr int kMaxCompactDecimalPrecision = 18;
  static constexpr int kMaxCompactTimestampPrecision = 3;

  // Reads the expanded form in which the planner writes every type:
  // {"type": "DECIMAL", "nullable": true, "precision": 10, "scale": 2, "children": [], "names": []}
  // "type" is the name of a LogicalTypeRoot. Members that do not apply may be absent.
  static Type FromJson(const Json& json);
  static Type Of(TypeId id, int precision = 0, int scale = 0);
  static Type Row(std::vector<Type> fields);

  Layout layout() const;
  bool is_text() const { return id == TypeId::kChar || id == TypeId::kVarchar; }
  bool is_binary() const { return id == TypeId::kBinary || id == TypeId::kVarbinary; }
  bool is_timestamp() const { return id == TypeId::kTimestamp || id == TypeId::kTimestampLtz; }
  // Whether a binary row keeps the nanoseconds of this timestamp.
  bool stores_nanos() const { return is_timestamp() && precision > kMaxCompactTimestampPrecision; }

  // The row type of the given fields of this one.
  Type Project(std::span<const int> fields) const;
  // Such as ROW<BIGINT, DECIMAL(10, 2)>: no names and no nullability.
  std::string ToString() const;

  TypeId id = TypeId::kNull;
  bool nullable = true;     // A hint only: Flink lets NULL into NOT NULL columns.
  bool structured = false;  // A row of a structured type.
  int precision = 0;        // Of decimals and times; the length of strings.
  int scale = 0;
  std::vector<Type> children;      // A row's fields, an element, or a key and a value.
  std::vector<std::string> names;  // Of a row's fields, if known.
};

}  // namespace millrace
