// The format protobuf.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::protobuf {

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows);
std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec);

}  // namespace millrace::protobuf
