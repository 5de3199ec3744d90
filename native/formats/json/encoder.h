// Writes the format `json`, whatever a row's kind. Flink counterpart:
// JsonRowDataSerializationSchema.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::json {

std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec);

}  // namespace millrace::json
