// Reads changes in a JsonDialect, in one pass: the images go straight into the batch's rows, and
// the operation, wherever it stands, then says what becomes of them.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::cdc {

std::unique_ptr<Decoder> MakeJsonDecoder(const CodecSpec& spec, DecodedRows& rows);

}  // namespace millrace::cdc
