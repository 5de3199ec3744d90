// The format raw: a message is the value of the only column.
// Flink counterparts: RawFormatDeserializationSchema and RawFormatSerializationSchema.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::raw {

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows);
std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec);

}  // namespace millrace::raw
