// Messages of CSV to rows. Flink counterpart: CsvRowDataDeserializationSchema.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::csv {

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows);

}  // namespace millrace::csv
