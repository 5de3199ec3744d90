// The formats avro, avro-confluent and debezium-avro-confluent. AvroFormat.java writes their
// settings, and AvroDecodingTutor.java and AvroEncodingTutor.java their lessons.
#pragma once

#include <memory>

#include "formats/codec.h"

namespace millrace::avro {

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows);
std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec);

std::unique_ptr<Decoder> MakeJsonDecoder(const CodecSpec& spec, DecodedRows& rows);
std::unique_ptr<Encoder> MakeJsonEncoder(const CodecSpec& spec);

// These take a writer's schema from a lesson, and are unsure of any other.
std::unique_ptr<Decoder> MakeConfluentDecoder(const CodecSpec& spec, DecodedRows& rows);
std::unique_ptr<Decoder> MakeDebeziumDecoder(const CodecSpec& spec, DecodedRows& rows);

std::unique_ptr<Encoder> MakeDebeziumEncoder(const CodecSpec& spec);

}  // namespace millrace::avro
