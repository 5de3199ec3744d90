// The formats.
#include "formats/avro/codecs.h"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "formats/cdc/json_decoder.h"
#include "formats/cdc/json_encoder.h"
#include "formats/codec.h"
#include "formats/csv/decoder.h"
#include "formats/csv/encoder.h"
#include "formats/json/decoder.h"
#include "formats/json/encoder.h"
#include "formats/protobuf/codec.h"
#include "formats/raw/codec.h"

namespace millrace {
namespace {

struct CodecEntry {
  std::string_view name;
  std::unique_ptr<Decoder> (*make_decoder)(const CodecSpec&, DecodedRows&);
  std::unique_ptr<Encoder> (*make_encoder)(const CodecSpec&);
};

const std::initializer_list<CodecEntry> kCodecs = {
    {"avro", avro::MakeDecoder, avro::MakeEncoder},
    {"avro-json", avro::MakeJsonDecoder, avro::MakeJsonEncoder},
    {"avro-confluent", avro::MakeConfluentDecoder, avro::MakeEncoder},
    {"debezium-avro-confluent", avro::MakeDebeziumDecoder, avro::MakeDebeziumEncoder},

    {"csv", csv::MakeDecoder, csv::MakeEncoder},

    {"json", json::MakeDecoder, json::MakeEncoder},
    {"cdc-json", cdc::MakeJsonDecoder, cdc::MakeJsonEncoder},

    {"protobuf", protobuf::MakeDecoder, protobuf::MakeEncoder},
    {"raw", raw::MakeDecoder, raw::MakeEncoder},
};

const CodecEntry& Find(std::string_view name) {
  const auto* entry = std::ranges::find(kCodecs, name, &CodecEntry::name);
  MILLRACE_CHECK(entry != kCodecs.end(), "there is no codec " + std::string(name));
  return *entry;
}

// NOLINTNEXTLINE(misc-no-recursion): it ends at the limit.
void CheckNesting(const Type& type, int nesting) {
  if (nesting > kMaxCodecNesting) {
    throw CodecRefusal("a type is nested more than " + std::to_string(kMaxCodecNesting) +
                       " levels deep");
  }
  for (const Type& child : type.children) CheckNesting(child, nesting + 1);
}

}  // namespace

CodecSpec CodecSpec::FromJson(const Json& config) {
  CodecSpec spec{.row_type = Type::FromJson(config["type"]),
                 .settings = config["settings"],
                 .jvm = {.feature_version = config["jvmVersion"].AsInt()}};
  CheckNesting(spec.row_type, 0);
  return spec;
}

std::unique_ptr<Decoder> MakeDecoder(std::string_view name, const CodecSpec& spec,
                                     DecodedRows& rows) {
  return Find(name).make_decoder(spec, rows);
}

std::unique_ptr<Encoder> MakeEncoder(std::string_view name, const CodecSpec& spec) {
  return Find(name).make_encoder(spec);
}

}  // namespace millrace
