// Writes rows as JSON objects. Flink counterpart: RowDataToJsonConverters.
// Flink reuses its tree from row to row. That shows only where a map's key repeats, and such a row
// is left to Flink, as are invalid UTF-8 and whatever makes Flink fail.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/array_elements.h"
#include "core/column.h"
#include "core/datum.h"
#include "formats/byte_buffer.h"
#include "formats/codec.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

class RowWriter {
 public:
  // Reads what JsonFormat.java writes. Throws CodecRefusal.
  explicit RowWriter(const CodecSpec& spec);

  bool ignores_null_fields() const { return ignore_null_fields_; }

  // Returns false if the row is one for Flink.
  bool Write(const Column* fields, uint32_t row, ByteBuffer& out, Arena& scratch);

 private:
  enum class NullKeys : uint8_t { kFail, kDrop, kLiteral };

  // A type, prepared for writing.
  struct Shape {
    TypeId id;
    int scale;
    ElementForm form;
    std::vector<Shape> parts = {};  // A row's fields, an element, or a map's value.
    // A field's `,"name":`, and padding.
    std::string label = {};
    size_t label_size = 0;
    // The minute that a timestamp last wrote, since a field's values tend to be close.
    int64_t minute = INT64_MIN;
    std::array<char, 32> minute_text = {};
    size_t minute_size = 0;
  };

  struct Output {
    ByteBuffer& bytes;
    Arena& arena;
    TextBuffer scratch;
  };

  static Shape ShapeOf(const Type& type);

  template <typename IsNull, typename WriteField>
  bool WriteObject(Shape& shape, IsNull is_null, WriteField write_field, Output& out);
  bool WriteColumns(Shape& shape, const Column* fields, uint32_t row, Output& out);
  bool WriteCell(Shape& shape, const Column& column, uint32_t row, Output& out);
  bool WriteDatum(Shape& shape, const Datum& value, Output& out);
  bool WriteTimestamp(Shape& shape, int64_t millis, int32_t nanos, Output& out) const;
  void WriteDecimalValue(const Shape& shape, const Datum& value, Output& out) const;
  bool WriteArray(Shape& element, ArrayView array, Output& out);
  bool WriteMap(Shape& value, std::string_view map, Output& out);

  const JvmTraits jvm_;
  const bool iso_timestamps_;
  const bool plain_decimals_;
  const bool trims_decimals_;  // Plain ones too, as Flink 1.20 does.
  const bool time_fractions_;  // Flink drops them before 2.3.
  const bool ignore_null_fields_;
  NullKeys null_keys_ = NullKeys::kFail;
  const std::string null_key_literal_;
  Shape root_;
};

}  // namespace millrace::json
