// Reads the format `json`: a message is an object, or an array of them. Flink ignores what follows.
// Flink counterparts: JsonParserRowDataDeserializationSchema and JsonRowDataDeserializationSchema.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::json {

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows);

}  // namespace millrace::json
