#include "columnar/writing/write_spec.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "core/json.h"

namespace millrace::writing {
namespace {

// `names` are in the order of the constants.
template <typename Enum>
Enum Named(const Json& json, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, json.AsString());
  MILLRACE_CHECK(found != names.end(), "unknown to the Parquet writer: " + json.AsString());
  return static_cast<Enum>(found - names.begin());
}

Leaf LeafOf(const Json& json, const SchemaNode& node) {
  Leaf leaf{.path = node.path,
            .optional = node.repetition == Repetition::kOptional,
            .max_definition = node.definition_level,
            .max_repetition = node.repetition_level};
  leaf.physical = Named<Physical>(json["physical"], {"BOOLEAN", "INT32", "INT64", "INT96", "FLOAT",
                                                     "DOUBLE", "BINARY", "FIXED_LEN_BYTE_ARRAY"});
  const std::array widths{1, 4, 8, 12, 4, 8, 0, json["length"].AsInt()};
  leaf.width = widths[static_cast<size_t>(leaf.physical)];
  if (node.annotation == "DECIMAL") leaf.precision = std::stoi(node.arguments.at(0));
  leaf.timestamp = node.annotation == "TIMESTAMP";
  if (node.annotation.starts_with("TIME")) {
    if (node.arguments.at(0) == "MICROS") leaf.units_per_milli = 1000;
    if (node.arguments.at(0) == "NANOS") leaf.units_per_milli = 1'000'000;
  }
  const bool boolean = leaf.physical == Physical::kBool;
  leaf.dictionary = json["dictionary"].AsBool() && !boolean && leaf.physical != Physical::kFixed;
  leaf.statistics = json["statistics"].AsBool();
  if (const Json& bloom = json["bloom"]; !bloom.is_null() && !boolean) {
    leaf.bloom_bytes = bloom["bytes"].AsInt();
    leaf.bloom_distinct = bloom["distinct"].AsInt64();
    leaf.bloom_fpp = bloom["fpp"].AsDouble();
  }
  return leaf;
}

SchemaNode NodeOf(const Json& json, const SchemaNode* parent, std::vector<Leaf>& leaves) {
  SchemaNode node;
  node.name = json["name"].AsString();
  node.id = json["id"].AsInt();
  node.annotation = json["annotation"].AsString();
  for (const Json& argument : json["arguments"].items()) {
    node.arguments.push_back(argument.AsString());
  }
  if (parent != nullptr) {
    node.path = parent->path.empty() ? node.name : parent->path + "." + node.name;
    node.repetition = Named<Repetition>(json["repetition"], {"REQUIRED", "OPTIONAL", "REPEATED"});
    node.definition_level =
        parent->definition_level + (node.repetition == Repetition::kRequired ? 0 : 1);
    node.repetition_level =
        parent->repetition_level + (node.repetition == Repetition::kRepeated ? 1 : 0);
  }
  for (const Json& child : json["children"].items()) {
    node.children.push_back(NodeOf(child, &node, leaves));
  }
  if (node.children.empty()) {
    node.leaf = static_cast<int>(leaves.size());
    leaves.push_back(LeafOf(json, node));
  }
  return node;
}

}  // namespace

WriteSpec WriteSpec::FromJson(const Json& json) {
  WriteSpec spec;
  spec.type = Type::FromJson(json["type"]);
  spec.fields = json["fields"].AsInts();
  spec.root = NodeOf(json["schema"], nullptr, spec.leaves);
  spec.conventions = Named<Conventions>(json["conventions"],
                                        {"FLINK_UTC", "FLINK_LOCAL", "ICEBERG", "PAIMON", "DELTA"});
  if (!json["zone"].is_null()) spec.zone = TimeZone::FromJson(json["zone"]);
  spec.codec = Named<Codec>(json["codec"], {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"});
  if (!json["codecLevel"].is_null()) spec.codec_level = json["codecLevel"].AsInt();
  spec.row_group_bytes = json["rowGroupBytes"].AsInt64();
  spec.page_bytes = json["pageBytes"].AsInt();
  spec.page_rows = json["pageRows"].AsInt();
  spec.dictionary_bytes = json["dictionaryBytes"].AsInt();
  spec.version2_pages = json["version2Pages"].AsBool();
  spec.page_checksums = json["pageChecksums"].AsBool();
  spec.statistics_length = json["statisticsLength"].AsInt();
  spec.column_index_length = json["columnIndexLength"].AsInt();
  for (const Json& pair : json["footer"].items()) {
    spec.footer.emplace_back(pair["key"].AsString(), pair["value"].AsString());
  }
  return spec;
}

}  // namespace millrace::writing
