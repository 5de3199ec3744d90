// Writes the values of one type in Avro's binary encoding.
// Flink counterparts: RowDataToAvroConverters, and then Avro's GenericDatumWriter.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/array_elements.h"
#include "core/column.h"
#include "core/datum.h"
#include "core/type.h"
#include "formats/avro/plan.h"
#include "formats/byte_buffer.h"

namespace millrace::avro {

// Each method returns whether Flink surely writes the same.
class Writer {
 public:
  // Requires: the plan is that of a schema against itself.
  Writer(const Plan& plan, const Type& type);

  bool Write(const Column& column, uint32_t row, ByteBuffer& out, Arena& scratch) const;
  bool Write(const Datum& value, ByteBuffer& out, Arena& scratch) const;

  // For a caller who writes a record's fields by itself.
  bool BeginRecord(ByteBuffer& out) const { return form_ == Form::kRecord && WriteTag(false, out); }
  std::span<const Writer> fields() const { return parts_; }

 private:
  enum class Form : uint8_t {
    kBoolean,
    kInt8,
    kInt16,
    kInt32,
    kInt64,
    kTimestamp,
    kFloat,
    kDouble,
    kDecimal64,
    kDecimal128,
    kText,
    kBinary,
    kArray,
    kMap,
    kRecord,
    kUnsure,  // Of any value but NULL.
  };
  struct Cell;

  static Form FormOf(const Plan& plan, const Type& type);

  bool WriteTag(bool is_null, ByteBuffer& out) const {
    if (optional_) out.Append(is_null == null_first_ ? '\0' : '\2');
    return optional_ || !is_null;
  }
  template <typename Value>
  bool WriteValue(const Value& value, ByteBuffer& out, Arena& scratch) const;
  bool WriteRecord(const Cell& record, ByteBuffer& out, Arena& scratch) const;
  bool WriteRecord(const Datum& record, ByteBuffer& out, Arena& scratch) const;
  bool WriteArray(std::string_view bytes, ByteBuffer& out, Arena& scratch) const;
  bool WriteMap(std::string_view bytes, ByteBuffer& out, Arena& scratch) const;

  Form form_ = Form::kUnsure;
  bool optional_ = false;
  bool null_first_ = false;
  ElementForm element_form_;
  std::vector<Writer> parts_;
};

}  // namespace millrace::avro
