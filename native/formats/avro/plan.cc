#include "formats/avro/plan.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/errors.h"

namespace millrace::avro {
namespace {

Kind KindFromJson(const Json& json) {
  constexpr std::array<std::string_view, 16> kNames = {
      "NULL",  "BOOLEAN", "INT",   "LONG", "FLOAT",  "DOUBLE", "STRING", "BYTES",
      "FIXED", "ENUM",    "ARRAY", "MAP",  "RECORD", "UNION",  "AGAIN",  "ERROR"};
  const auto* name = std::ranges::find(kNames, json.AsString());
  MILLRACE_CHECK(name != kNames.end(), "there is no Avro type " + json.AsString());
  return static_cast<Kind>(name - kNames.begin());
}

}  // namespace

std::string BytesFromJson(const Json& json) {
  std::string bytes;
  for (const Json& byte : json.items()) bytes.push_back(static_cast<char>(byte.AsInt()));
  return bytes;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth of a Json is bounded.
Plan Plan::FromJson(const Json& json) {
  Plan plan;
  plan.kind = KindFromJson(json["type"]);
  plan.read_as = json["as"].is_null() ? plan.kind : KindFromJson(json["as"]);
  if (!json["label"].is_null()) plan.label = json["label"].AsString();
  for (const Json& part : json["parts"].items()) plan.parts.push_back(FromJson(part));
  if (!json["size"].is_null()) plan.size = json["size"].AsInt();
  for (const Json& symbol : json["symbols"].items()) plan.symbols.push_back(symbol.AsString());
  plan.string_keys = !json["stringKeys"].is_null() && json["stringKeys"].AsBool();
  if (!json["name"].is_null()) plan.name = json["name"].AsString();
  if (!json["position"].is_null()) plan.position = json["position"].AsInt();
  if (!json["default"].is_null()) plan.default_bytes = BytesFromJson(json["default"]);
  return plan;
}

bool Plan::Fits(const Type& type) const {
  using enum TypeId;
  const TypeId id = type.id;
  switch (read_as) {
    case Kind::kBoolean:
      return id == kBoolean;
    case Kind::kInt:
      return id == kTinyInt || id == kSmallInt || id == kInt || id == kDate || id == kTime;
    case Kind::kLong:
      return id == kBigInt || type.is_timestamp();
    case Kind::kFloat:
      return id == kFloat;
    case Kind::kDouble:
      return id == kDouble;
    case Kind::kString:
    case Kind::kEnum:
      return type.is_text();
    case Kind::kBytes:
    case Kind::kFixed:
      return type.is_binary() || id == kDecimal;
    case Kind::kArray:
      return id == kArray;
    case Kind::kMap:
      return (id == kMap || id == kMultiset) && type.children[0].is_text();
    case Kind::kRecord:
      return id == kRow && size == type.children.size();
    default:
      return read_as == Kind::kNull || read_as == Kind::kUnion;
  }
}

std::optional<uint32_t> Plan::BranchOfTwo(Kind wanted) const {
  if (kind != Kind::kUnion || parts.size() != 2) return std::nullopt;
  if (parts[0].kind == wanted) return 0;
  if (parts[1].kind == wanted) return 1;
  return std::nullopt;
}

}  // namespace millrace::avro
