// A VARIANT in a column: the size of its dictionary in four big-endian bytes, the dictionary of its
// names, and its value. Both are in Parquet's encoding. Flink counterpart: BinaryVariantUtil.
#pragma once

#include <cstddef>
#include <cstdint>

namespace millrace::json::variant {

inline constexpr uint8_t kVersion = 1;
inline constexpr size_t kMaxShortString = 63;

// The low two bits of a value's first byte.
enum class Basic : uint8_t { kPrimitive, kShortString, kObject, kArray };

// The other six of a primitive's.
enum class Primitive : uint8_t {
  kNull,
  kTrue,
  kFalse,
  kInt1,
  kInt2,
  kInt4,
  kInt8,
  kDouble,
  kDecimal4,
  kDecimal8,
  kDecimal16,
  kDate,
  kTimestampLtz,
  kTimestamp,
  kFloat,
  kBinary,
  kLongString,
};

}  // namespace millrace::json::variant
