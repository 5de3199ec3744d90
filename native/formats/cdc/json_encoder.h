// Writes changes in a JsonDialect. Like Flink, it writes an update as a deletion and an insertion.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::cdc {

std::unique_ptr<Encoder> MakeJsonEncoder(const CodecSpec& spec);

}  // namespace millrace::cdc
