#include "formats/protobuf/schema.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "formats/codec.h"

namespace millrace::protobuf {
namespace {

Kind KindNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, Kind> kKinds[] = {
      {"INT32", Kind::kInt32},      {"UINT32", Kind::kUint32},   {"SINT32", Kind::kSint32},
      {"INT64", Kind::kInt64},      {"UINT64", Kind::kInt64},    {"SINT64", Kind::kSint64},
      {"BOOL", Kind::kBool},        {"ENUM", Kind::kEnum},       {"FIXED32", Kind::kFixed32},
      {"SFIXED32", Kind::kFixed32}, {"FLOAT", Kind::kFixed32},   {"FIXED64", Kind::kFixed64},
      {"SFIXED64", Kind::kFixed64}, {"DOUBLE", Kind::kFixed64},  {"STRING", Kind::kString},
      {"BYTES", Kind::kBytes},      {"MESSAGE", Kind::kMessage}, {"GROUP", Kind::kGroup}};
  for (const auto& [known, kind] : kKinds) {
    if (known == name) return kind;
  }
  throw CodecRefusal("the native codec does not know the Protobuf type " + std::string(name));
}

bool Converts(Kind kind, const Type& type) {
  switch (kind) {
    case Kind::kInt32:
    case Kind::kUint32:
    case Kind::kSint32:
    case Kind::kFixed32:
      return type.layout() == Layout::kBits32;
    case Kind::kInt64:
    case Kind::kSint64:
    case Kind::kFixed64:
      return type.layout() == Layout::kBits64;
    case Kind::kBool:
      return type.id == TypeId::kBoolean;
    case Kind::kEnum:
      return type.is_text() || type.id == TypeId::kInt || type.id == TypeId::kBigInt;
    case Kind::kString:
      return type.is_text();
    case Kind::kBytes:
      return type.is_binary();
    default:
      return type.id == TypeId::kRow;
  }
}

}  // namespace

Enum::Enum(const Json& values) {
  for (const Json& value : values.items()) {
    by_number_.push_back({value["name"].AsString(), value["number"].AsInt()});
  }
  first_number_ = by_number_.at(0).number;
  by_name_ = by_number_;
  std::ranges::stable_sort(by_number_, {}, &Value::number);
  std::ranges::stable_sort(by_name_, {}, &Value::name);
}

const Enum::Value* Enum::Find(int32_t number) const {
  const auto found = std::ranges::lower_bound(by_number_, number, {}, &Value::number);
  return found != by_number_.end() && found->number == number ? &*found : nullptr;
}

const Enum::Value* Enum::Find(std::string_view name) const {
  const auto name_of = [](const Value& value) { return std::string_view(value.name); };
  const auto found = std::ranges::lower_bound(by_name_, name, {}, name_of);
  return found != by_name_.end() && found->name == name ? &*found : nullptr;
}

WireType Field::wire_type() const {
  if (kind <= Kind::kEnum) return WireType::kVarint;
  if (kind == Kind::kFixed32) return WireType::kFixed32;
  if (kind == Kind::kFixed64) return WireType::kFixed64;
  return kind == Kind::kGroup ? WireType::kStartGroup : WireType::kSized;
}

size_t Message::Find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  MILLRACE_CHECK(found != fields.end(), "a message has no field " + std::string(name));
  return found - fields.begin();
}

Schema::Schema(const Json& settings) : messages_(settings["messages"].items().size()) {
  for (const Json& values : settings["enums"].items()) enums_.emplace_back(values);
  for (size_t i = 0; i < messages_.size(); ++i) {
    Message& message = messages_[i];
    for (const Json& json : settings["messages"].items()[i].items()) {
      const Field& field = message.fields.emplace_back(ReadField(json));
      if (field.oneof) message.oneof_count = std::max(message.oneof_count, *field.oneof + 1);
      if (field.is_map) messages_.at(json["message"].AsInt()).is_entry = true;
      if (field.required) ++message.required_count;
    }
    MILLRACE_CHECK(std::ranges::is_sorted(message.fields, {}, &Field::number),
                   "a message's fields are out of order");
  }
}

Field Schema::ReadField(const Json& json) const {
  Field field;
  field.name = json["name"].AsString();
  field.number = json["number"].AsInt();
  field.kind = KindNamed(json["type"].AsString());
  field.repeated = json["isRepeated"].AsBool();
  field.is_map = json["isMapField"].AsBool();
  field.packed = json["isPacked"].AsBool();
  field.required = json["isRequired"].AsBool();
  field.has_presence = json["hasPresence"].AsBool();
  field.checks_utf8 = json["needsUtf8Check"].AsBool();
  field.closed = json["legacyEnumFieldTreatedAsClosed"].AsBool();
  if (!json["oneof"].is_null()) field.oneof = json["oneof"].AsInt();
  if (field.kind >= Kind::kMessage) field.message = &messages_.at(json["message"].AsInt());
  if (field.kind == Kind::kEnum) field.enumeration = &enums_.at(json["enum"].AsInt());
  if (!json["defaultBits"].is_null()) field.default_bits = json["defaultBits"].AsInt64();
  for (const int byte : json["defaultBytes"].AsInts()) {
    field.default_bytes += static_cast<char>(byte);
  }
  return field;
}

const Type& ValueType(const Field& field, const Type& column) {
  const Type& type = field.repeated ? column.children.at(0) : column;
  if (!Converts(field.kind, type)) {
    throw CodecRefusal("Flink cannot convert the Protobuf field " + field.name + " to " +
                       column.ToString());
  }
  return type;
}

}  // namespace millrace::protobuf
