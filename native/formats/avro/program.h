// A plan, compiled for the columns that it fills: a flat list of steps, in the order of a message's
// bytes. The steps of a value's parts follow its own.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "formats/avro/plan.h"
#include "formats/column_builder.h"

namespace millrace::avro {

enum class Op : uint8_t {
  // These set a column.
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kConvert,  // A number of another type than the column's.
  kText,
  kBinary,
  kDecimal,
  kFixed,
  kEnum,
  kRecord,
  kArray,
  kMap,
  kMapOfStringKeys,
  kImage,  // Debezium's `before` (0) or `after` (1), which adds a row.

  // These only validate.
  kPassInt,
  kPassLong,
  kPassBytes,
  kPassFixed,
  kPassItems,
  kPassAgain,

  kUnion,
  kDefault,
  kUnsure,
};

struct Step {
  static constexpr int16_t kNoTag = -1;

  const Step* parts() const { return this + 1; }
  const Step* behind() const { return this + size; }

  Op op = Op::kUnsure;
  Kind source = Kind::kError;
  // A union with only one branch to read is no step of its own. These are its possible first bytes.
  int16_t value_tag = kNoTag;
  int16_t null_tag = kNoTag;
  uint32_t size = 1;  // In steps, with its parts.
  // Of a fixed's bytes, symbols or branches; the steps back to a record; or which image.
  uint32_t count = 0;
  const std::string_view* strings = nullptr;  // The symbols, or the default.
  ColumnBuilder* to = nullptr;                // Null for what the reader's schema lacks.
};

// Both give the first step. The program lies in `arena`.
const Step* Compile(const Plan& plan, ColumnBuilder& row, Arena& arena);
// For Debezium's record of before, after and op. The op goes to the first place of its column.
const Step* CompileEnvelope(const Plan& plan, ColumnBuilder& row, ColumnBuilder& op, Arena& arena);

}  // namespace millrace::avro
