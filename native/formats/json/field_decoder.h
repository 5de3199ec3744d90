// Decodes the JSON values of one field, or of a whole row, into columns.
// Flink counterparts: JsonParserToRowDataConverters and JsonToRowDataConverters. A value is
// accepted only if Flink converts it without an error, so ignoring errors changes nothing here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/type.h"
#include "formats/column_builder.h"
#include "formats/json/decode_options.h"
#include "formats/json/members.h"
#include "formats/json/scanner.h"
#include "formats/json/times.h"
#include "formats/json/tree_text.h"

namespace millrace::json {

// What all the fields of one decoder share.
struct DecodeContext {
  DecodeContext(const DecodeOptions& decode_options, Arena& arena)
      : options(decode_options), scanner(arena), tree_text(options, scanner) {}

  const DecodeOptions options;
  Scanner scanner;
  TreeText tree_text;
};

// A column, and the names that lead from an object to its value.
struct Leaf {
  std::vector<std::string> path;
  ColumnBuilder* column;
};
// The first `count` fields of a row, under their own names.
std::vector<Leaf> LeavesOf(ColumnBuilder& row, size_t count);

class FieldDecoder {
 public:
  // The columns and `context` must outlive the decoder. Requires: RequireJsonType passes.
  FieldDecoder(ColumnBuilder& column, DecodeContext& context);
  // Of an object that has no column itself. Requires: no path begins with another.
  FieldDecoder(std::span<const Leaf> leaves, DecodeContext& context);

  // Both follow the conventions of scanner.h. Requires: `row` is NULL.
  const char* DecodeValue(const char* at, uint32_t row);
  // Refuses `null`. Requires: this is the decoder of an object.
  const char* DecodeObject(const char* at, uint32_t row);

  Members& members() { return members_; }

 private:
  const char* Decode(const char* at, uint32_t row);
  const char* DecodeRareType(const char* at, uint32_t row);
  template <typename T>
  const char* DecodeInteger(const char* at, uint32_t row);
  const char* ScanOtherInteger(const char* at, int64_t least, int64_t most, int64_t& value);
  const char* DecodeOtherText(const char* at, uint32_t row);
  const char* DecodeScalar(const char* at, uint32_t row);
  bool SetScalar(std::string_view text, bool quoted, uint32_t row);
  const char* DecodeArray(const char* at, uint32_t row);
  const char* DecodeMap(const char* at, uint32_t row);

  TypeId id_ = TypeId::kRow;
  ColumnBuilder* column_ = nullptr;
  DecodeContext& context_;
  std::vector<FieldDecoder> parts_;  // An object's members, an element, or a map's value.
  TimestampScanner timestamps_{false, false};
  Members members_;
};

}  // namespace millrace::json
