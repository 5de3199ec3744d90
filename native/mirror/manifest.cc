#include "mirror/manifest.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

// Each in the order of its enum.
constexpr std::array kSerializerNames = {"none",   "row",   "key row", "scalar",     "longs",
                                         "opaque", "tuple", "list",    "time window"};
constexpr std::array kRecordNames = {"value", "map", "multiset", "list", "timer"};
constexpr std::array kStateKinds = {FlinkStateKind::kValue, FlinkStateKind::kList,
                                    FlinkStateKind::kMap, FlinkStateKind::kTimers,
                                    FlinkStateKind::kReducing};
constexpr std::array kNamespaceNames = {"long", "count", "time", "session"};

template <typename Enum, typename Names, typename Name = std::identity>
Enum Named(const Names& names, const Json& json, Name name = {}) {
  const auto found = std::ranges::find(names, std::string_view(json.AsString()), name);
  if (found == names.end()) {
    throw UserError("java.io.IOException", "This jar does not know what '" + json.AsString() +
                                               "' is in a snapshot. Use the jar that wrote it.");
  }
  return static_cast<Enum>(found - names.begin());
}

template <typename Items, typename Write>
std::string WriteArray(const Items& items, Write write) {
  std::string json;
  for (const auto& item : items) json += (json.empty() ? "" : ",") + write(item);
  return "[" + json + "]";
}

std::string WriteBool(bool value) { return value ? "true" : "false"; }

// As Type::FromJson reads it.
std::string WriteType(const Type& type) {
  const std::string text = Type::Of(type.id).ToString();
  std::string json = "{\"type\":" + JsonQuote(text.substr(0, text.find_first_of("(<")));
  if (type.precision != 0) json += ",\"precision\":" + std::to_string(type.precision);
  if (type.scale != 0) json += ",\"scale\":" + std::to_string(type.scale);
  if (!type.children.empty()) json += ",\"children\":" + WriteArray(type.children, WriteType);
  if (!type.names.empty()) json += ",\"names\":" + WriteArray(type.names, JsonQuote);
  return json + "}";
}

std::string WriteSerializer(const Serializer& serializer) {
  return "{\"kind\":" + JsonQuote(kSerializerNames.at(static_cast<size_t>(serializer.kind))) +
         ",\"of\":" + WriteType(serializer.type) +
         ",\"input\":" + std::to_string(serializer.input) +
         ",\"children\":" + WriteArray(serializer.children, WriteSerializer) + "}";
}

Serializer ParseSerializer(const Json& json) {
  Serializer serializer{.kind = Named<Serializer::Kind>(kSerializerNames, json["kind"]),
                        .type = Type::FromJson(json["of"]),
                        .input = json["input"].AsInt()};
  for (const Json& child : json["children"].items()) {
    serializer.children.push_back(ParseSerializer(child));
  }
  return serializer;
}

std::string WriteState(const FlinkState& state) {
  return "{\"name\":" + JsonQuote(state.name) + ",\"kind\":" + JsonQuote(NameOf(state.kind)) +
         ",\"mapKey\":" + WriteSerializer(state.map_key) +
         ",\"value\":" + WriteSerializer(state.value) + "}";
}

FlinkState ParseState(const Json& json) {
  return {.name = json["name"].AsString(),
          .kind = Named<FlinkStateKind>(kStateKinds, json["kind"], NameOf),
          .map_key = ParseSerializer(json["mapKey"]),
          .value = ParseSerializer(json["value"])};
}

// These members are absent where the namespace is a number.
std::string WriteWindow(const NamespaceForm& form) {
  if (form.kind == NamespaceForm::Kind::kLong) return "";
  return ",\"window\":" + JsonQuote(kNamespaceNames.at(static_cast<size_t>(form.kind))) +
         ",\"windowSize\":" + std::to_string(form.size);
}

NamespaceForm ParseWindow(const Json& table) {
  if (table["window"].is_null()) return {};
  return {Named<NamespaceForm::Kind>(kNamespaceNames, table["window"]),
          table["windowSize"].AsInt64()};
}

std::string WriteTable(const DeclaredTable& table) {
  const TableSchema& schema = table.schema;
  const Mirror& mirror = schema.mirror;
  std::vector<FlinkState> states = {{schema.name, schema.kind, mirror.map_key, mirror.value}};
  states.insert(states.end(), mirror.companions.begin(), mirror.companions.end());
  if (mirror.is_derived) states.clear();
  return "{\"description\":" + JsonQuote(Describe(table)) +
         ",\"records\":" + JsonQuote(table.record_kind) + ",\"key\":" + WriteType(schema.key) +
         ",\"namespace\":" + WriteBool(schema.has_namespace) + WriteWindow(schema.namespace_form) +
         ",\"ttl\":" + WriteBool(schema.ttl != 0) +
         ",\"fixedBytes\":" + std::to_string(schema.shape.fixed_size) +
         ",\"blobs\":" + std::to_string(schema.shape.blob_count) +
         ",\"mapping\":" + JsonQuote(mirror.mapping) + ",\"arguments\":" + mirror.arguments +
         ",\"states\":" + WriteArray(states, WriteState) + "}";
}

MirroredTable ParseTable(const Json& json, uint32_t first_state) {
  MirroredTable table{.description = json["description"].AsString(),
                      .records = Named<RecordKind>(kRecordNames, json["records"]),
                      .key = Type::FromJson(json["key"]),
                      .has_namespace = json["namespace"].AsBool(),
                      .namespace_form = ParseWindow(json),
                      .has_ttl = json["ttl"].AsBool(),
                      .shape = {static_cast<uint32_t>(json["fixedBytes"].AsInt()),
                                static_cast<uint32_t>(json["blobs"].AsInt())},
                      .mapping = json["mapping"].AsString(),
                      .arguments = json["arguments"],
                      .states = {},
                      .first_state = first_state};
  if (table.records == RecordKind::kList) table.shape = {.blob_count = 1};
  for (const Json& state : json["states"].items()) table.states.push_back(ParseState(state));
  return table;
}

}  // namespace

std::string WriteManifest(std::span<const DeclaredTable> tables) {
  return WriteArray(tables, WriteTable);
}

std::vector<MirroredTable> ParseManifest(std::string_view manifest) {
  const Json json = Json::Parse(manifest);
  std::vector<MirroredTable> tables;
  uint32_t states = 0;
  for (const Json& table : json.items()) {
    states += static_cast<uint32_t>(tables.emplace_back(ParseTable(table, states)).states.size());
  }
  return tables;
}

}  // namespace millrace
