// Files whose lines are messages of any format. Flink counterpart: DeserializationSchemaAdapter.
#pragma once

#include <memory>

#include "formats/codec.h"
#include "formats/files/record_cursor.h"

namespace millrace {

// It requires chunks of whole lines, each with its line feed.
std::unique_ptr<RecordCursor> MakeLineCursor(std::unique_ptr<Decoder> decoder, DecodedRows& rows);

}  // namespace millrace
