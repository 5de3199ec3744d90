// Files of CSV, in which a record may span lines and chunks. Flink counterpart: CsvReaderFormat.
#pragma once

#include <memory>

#include "formats/codec.h"
#include "formats/files/record_cursor.h"

namespace millrace {

// It requires that a first chunk has four bytes, or is the last.
std::unique_ptr<RecordCursor> MakeCsvCursor(const CodecSpec& spec, DecodedRows& rows);

}  // namespace millrace
