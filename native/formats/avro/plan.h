// A writer's schema, marked with what the reader's makes of each part. Avro's own resolver has
// decided that, so names, aliases and the choice of a union's branch are settled.
// AvroPlans.java writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/type.h"

namespace millrace::avro {

enum class Kind : uint8_t {
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kString,
  kBytes,
  kFixed,
  kEnum,
  kArray,
  kMap,
  kRecord,
  kUnion,
  kAgain,  // An enclosing record, in a part that the reader skips.
  kError,  // Avro fails if a message gets here.
};

struct Plan {
  static Plan FromJson(const Json& json);

  // Whether Flink converts between what the reader sees and `type`, parts aside.
  bool Fits(const Type& type) const;
  // Of a union of two branches, one that is of this kind.
  std::optional<uint32_t> BranchOfTwo(Kind wanted) const;

  Kind kind = Kind::kError;
  Kind read_as = Kind::kError;  // Differs for a promotion.
  std::string label;            // The type's full name.
  // A record's fields, a union's branches, an array's element or a map's value.
  std::vector<Plan> parts;
  // The bytes of a fixed, or the fields of the reader's record. For kAgain, the records between.
  uint32_t size = 0;
  // The reader's symbol for each of the writer's. It is empty if there is none.
  std::vector<std::string> symbols;
  bool string_keys = false;  // A map's keys are read as Strings, not as Utf8s.

  // Of a record's field.
  std::string name;
  std::optional<uint32_t> position;  // In the reader's record, if it is there.
  // For a field that the writer lacks: the bytes that are read instead.
  std::optional<std::string> default_bytes;
};

// Of an array of numbers.
std::string BytesFromJson(const Json& json);

}  // namespace millrace::avro
