// The forms that Flink gives a Datum, for aggregates that move values about rather than compute
// with them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/big_endian.h"
#include "core/column.h"
#include "core/datum.h"

namespace millrace::aggregate {

class DatumType {
 public:
  // Whether the type has no parts. Only those are serialized, or are an array's elements.
  static bool IsScalar(const Type& type);
  // Whether Java's equals compares the values of such a type. It does not those of byte arrays.
  static bool HasEquals(const Type& type) { return IsScalar(type) && !type.is_binary(); }

  // Requires: it is no row.
  explicit DatumType(Type type);
  explicit DatumType(TypeId id) : DatumType(Type::Of(id)) {}

  const Type& type() const { return type_; }

  // All NULL.
  Column Allocate(size_t size, Arena& arena) const;
  Datum Get(const Column& column, size_t row) const;
  // Requires: `column` comes from Allocate.
  void Set(const Column& column, size_t row, const Datum& value) const;
  // The same value, with its bytes in `arena`.
  Datum Copy(const Datum& value, Arena& arena) const;

  // As Flink's equaliser: the two zeros are equal, and a NaN equals nothing.
  bool AreEqual(const Datum& left, const Datum& right) const;
  // As Java's equals: the two zeros differ, and all NaNs are the same.
  bool AreSame(const Datum& left, const Datum& right) const;

  // What the type's serializer writes for a value that is not NULL.
  void Serialize(const Datum& value, std::string& to) const;
  // Takes one value from the front of `from`.
  Datum Deserialize(std::string_view& from) const;

  // Appends a BinaryArrayData.
  void EncodeArray(std::span<const Datum> elements, std::string& to) const;
  void DecodeArray(std::string_view array, std::vector<Datum>& elements) const;
  // What Flink's serializer of arrays writes, in place of what `to` had.
  void SerializeArray(std::span<const Datum> elements, std::string& to) const;
  void DeserializeArray(std::string_view from, std::vector<Datum>& elements) const;

 private:
  Datum WithOneNan(const Datum& value) const;
  bool AreEqualArrays(std::string_view left, std::string_view right) const;

  Type type_;
  Layout layout_;
  size_t width_;
  bool has_nanos_;
};

// For an array or a row, which is read in words.
std::string_view CopyAligned(std::string_view bytes, Arena& arena);

// Takes what AppendBigEndian wrote from the front of `from`.
uint64_t TakeBigEndian(size_t width, std::string_view& from);
std::string_view TakeBytes(size_t size, std::string_view& from);

}  // namespace millrace::aggregate
