// Rows to records of CSV, without a line break, for messages and for files.
// Flink counterparts: RowDataToCsvConverters, and Jackson's CsvEncoder for the quoting.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::csv {

std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec);

}  // namespace millrace::csv
