#include "formats/protobuf/read_plan.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "formats/codec.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::protobuf {
namespace {

constexpr uint32_t kLowNumbers = 256;
constexpr size_t kMaxRequired = 64;

// Flink derives a getter's name from the field's, and for these finds one that all messages have.
bool HasOtherGetter(std::string name) {
  std::erase(name, '_');
  for (char& letter : name) letter = static_cast<char>(letter | 0x20);
  return name == "serializedsize" || name == "initializationerrorstring";
}

}  // namespace

FieldReader* MessageReader::FindHigh(uint32_t number) {
  const auto number_of = [](const FieldReader& reader) { return NumberOf(reader.tag); };
  const auto found = std::ranges::lower_bound(fields, number, {}, number_of);
  return found != fields.end() && number_of(*found) == number ? &*found : nullptr;
}

ReadPlan::ReadPlan(const Json& settings, ColumnBuilder& row)
    : schema_(settings),
      reads_defaults_(settings["readDefaultValues"].AsBool()),
      reads_scalar_defaults_(reads_defaults_ || settings["isProto3"].AsBool()) {
  BindRow(schema_.root(), row);
  std::unordered_map<const Message*, MessageReader*> shared;
  // NOLINTNEXTLINE(modernize-loop-convert): the loop adds readers.
  for (size_t i = 0; i < readers_.size(); ++i) {
    for (FieldReader& reader : readers_[i].fields) {
      const Message* message = reader.field->message;
      if (message == nullptr || reader.child != nullptr) continue;
      MessageReader*& child = shared[message];
      if (child == nullptr) child = &AddReader(*message);
      reader.child = child;
    }
  }
}

MessageReader& ReadPlan::AddReader(const Message& message) {
  if (message.required_count > kMaxRequired) {
    throw CodecRefusal("a Protobuf message has more than 64 required fields");
  }
  MessageReader& added = readers_.emplace_back();
  added.fields.reserve(message.fields.size());
  for (const Field& field : message.fields) {
    FieldReader& reader = added.fields.emplace_back();
    reader.field = &field;
    reader.tag = field.tag();
    reader.kind = field.kind;
    reader.default_bytes = field.default_bytes;
    // An entry that leaves its value out has an empty message, without the required fields.
    const bool needed_by_entry =
        message.is_entry && field.message != nullptr && field.message->required_count > 0;
    if (field.required || needed_by_entry) {
      reader.required_bit = added.required_bits + 1;
      added.required_bits |= reader.required_bit;
    }
    if (field.number < kLowNumbers) {
      added.by_number.resize(field.number + 1);
      added.by_number[field.number] = &reader;
    }
  }
  return added;
}

MessageReader& ReadPlan::BindRow(const Message& message, ColumnBuilder& row) {
  MessageReader& bound = AddReader(message);
  for (size_t i = 0; i < row.parts().size(); ++i) {
    FieldReader& reader = bound.fields[message.Find(row.type().names.at(i))];
    const Field& field = *reader.field;
    const bool is_scalar = !field.repeated && field.message == nullptr;
    const bool reads_default = is_scalar ? reads_scalar_defaults_ : reads_defaults_;
    if ((is_scalar && !reads_default && !field.has_presence) || HasOtherGetter(field.name)) {
      throw CodecRefusal("Flink finds no getter for the Protobuf field " + field.name);
    }
    BindField(bound, reader, row.parts()[i], reads_default);
  }
  bound.oneofs.resize(message.oneof_count);
  for (FieldReader& reader : bound.fields) {
    if (reader.field->oneof) reader.oneof = &bound.oneofs[*reader.field->oneof];
  }
  return bound;
}

MessageReader& ReadPlan::BindEntry(const Message& entry, ColumnBuilder& map) {
  MILLRACE_CHECK(entry.fields.size() == 2 && map.type().id == TypeId::kMap, "a map has no MAP");
  MessageReader& bound = AddReader(entry);
  for (size_t i = 0; i < 2; ++i) BindField(bound, bound.fields[i], map.parts()[i], true);
  return bound;
}

void ReadPlan::BindField(MessageReader& owner, FieldReader& reader, ColumnBuilder& column,
                         bool reads_default) {
  const Field& field = *reader.field;
  reader.column = &column;
  reader.collects = field.repeated;
  reader.reads_default = reads_default;
  if (field.repeated || field.message != nullptr || (reads_default && column.is_demanded())) {
    owner.unfinished.push_back(&reader);
  }
  if (field.is_map) {
    MILLRACE_CHECK(field.message != nullptr, "a map has no type of entry");
    reader.child = &BindEntry(*field.message, column);
    return;
  }
  const Type& type = ValueType(field, column.type());
  reader.values = field.repeated ? &column.parts()[0] : &column;
  reader.as_text = type.is_text();
  if (field.message != nullptr) reader.child = &BindRow(*field.message, *reader.values);
  if (field.kind != Kind::kEnum) return;
  if (type.id == TypeId::kBigInt) {
    throw CodecRefusal("Flink reads an INT into the BIGINT of the Protobuf enum " + field.name);
  }
  const Enum::Value* fallback = field.enumeration->Find(static_cast<int32_t>(field.default_bits));
  if (fallback != nullptr) reader.default_bytes = fallback->name;
}

void ReadPlan::Abandon() {
  for (MessageReader& message : readers_) {
    std::ranges::fill(message.oneofs, nullptr);
    for (FieldReader* reader : message.unfinished) {
      if (reader->collects) reader->column->ClearParts(reader->count);
      reader->count = 0;
    }
  }
}

}  // namespace millrace::protobuf
// NOLINTEND(misc-no-recursion)
