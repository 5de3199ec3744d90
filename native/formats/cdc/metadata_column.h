// Decodes one metadata column of a JsonDialect.
#pragma once

#include <cstdint>

#include "formats/cdc/json_dialect.h"
#include "formats/column_builder.h"
#include "formats/json/field_decoder.h"
#include "formats/json/members.h"
#include "formats/json/times.h"

namespace millrace::cdc {

class MetadataColumn {
 public:
  // All three must outlive this.
  MetadataColumn(const Metadata& metadata, ColumnBuilder& column, json::DecodeContext& context);

  // Gives the value to the rows from `first` to before `end`, at least one. Returns false if it is
  // unsure. Requires: `member` is the position of a valid value, or nullptr if that is missing.
  bool Decode(const char* member, uint32_t first, uint32_t end);

 private:
  bool DecodeValue(const char* at, uint32_t row);

  const Metadata& metadata_;
  ColumnBuilder& column_;
  json::Scanner& scanner_;
  json::FieldDecoder as_is_;
  json::Members property_;
  json::TimestampScanner iso_times_{/*iso=*/true, /*zoned=*/false};
};

}  // namespace millrace::cdc
