// Records of CSV to rows, for messages and for files.
// Flink counterparts: Jackson's CsvParser, and the row converter of CsvToRowDataConverters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/codec.h"
#include "formats/csv/dialect.h"
#include "formats/csv/scanner.h"

namespace millrace::csv {

class RecordDecoder {
 public:
  // Reads what CsvFormat.java writes. Throws CodecRefusal.
  RecordDecoder(const CodecSpec& spec, DecodedRows& rows);

  bool ignores_errors() const { return ignores_errors_; }
  Scanner& scanner() { return scanner_; }

  // Adds the record's row. Returns false as Decoder::Decode does.
  bool Decode(const Scanner::Record& record);

 private:
  bool IsNullLiteral(std::string_view text) const { return dialect_.null_literal == text; }
  bool DecodeScalar(std::string_view text, ColumnBuilder& column, uint32_t row);
  bool DecodeArray(std::string_view text, ColumnBuilder& column, uint32_t row);
  bool DecodeRow(std::string_view text, ColumnBuilder& column, uint32_t row);

  const Dialect dialect_;
  const bool ignores_errors_;
  // For each column, its place in a record, or -1.
  const std::vector<int> positions_;
  DecodedRows& rows_;
  Scanner scanner_;
};

}  // namespace millrace::csv
