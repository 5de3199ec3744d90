// Flink counterparts: RowToProtoConverter, and then the generated class's toByteArray.
// Fields go out by number. A size goes before what it measures, which moves if that takes more than
// a byte. Functions that write return false if they are unsure.
#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/array_elements.h"
#include "core/java_hash_map.h"
#include "formats/protobuf/codec.h"
#include "formats/protobuf/schema.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::protobuf {
namespace {

struct FieldWriter {
  const Field* field = nullptr;
  const Type* type = nullptr;  // Of each value.
  ElementForm form{};          // Likewise.
  uint32_t tag = 0;
  Kind kind = Kind::kInt32;
  bool omits_zero = false;
  size_t position = 0;  // In its row.
  // The later columns of its oneof. Flink sets one after the other, so the last that is not NULL
  // wins.
  std::vector<size_t> rivals;
  std::vector<FieldWriter> parts;  // A message's fields by number, or a map's key and value.
};

std::vector<FieldWriter> BindRow(const Message& message, const Type& row);

FieldWriter Bind(const Field& field, const Type& column) {
  FieldWriter writer;
  writer.field = &field;
  writer.tag = field.tag();
  writer.kind = field.kind;
  if (field.is_map) {
    for (size_t i = 0; i < 2; ++i) {
      writer.parts.push_back(Bind(field.message->fields.at(i), column.children.at(i)));
    }
    return writer;
  }
  writer.type = &ValueType(field, column);
  writer.form = ElementForm::Of(*writer.type);
  if (field.message != nullptr) writer.parts = BindRow(*field.message, *writer.type);
  return writer;
}

std::vector<FieldWriter> BindRow(const Message& message, const Type& row) {
  std::vector<const Field*> fields;
  fields.reserve(row.names.size());
  for (const std::string& name : row.names) fields.push_back(&message.fields[message.Find(name)]);
  std::vector<FieldWriter> writers;
  for (const Field& field : message.fields) {
    const size_t position = std::ranges::find(fields, &field) - fields.begin();
    if (position == fields.size()) {
      if (field.required) throw CodecRefusal("the required field " + field.name + " has no column");
      continue;
    }
    FieldWriter& writer = writers.emplace_back(Bind(field, row.children.at(position)));
    writer.position = position;
    writer.omits_zero = !field.repeated && !field.has_presence;
    for (size_t later = position + 1; field.oneof && later < fields.size(); ++later) {
      if (fields[later]->oneof == field.oneof) writer.rivals.push_back(later);
    }
  }
  return writers;
}

// The two places where a row may be.
struct RowInColumns {
  bool IsNull(size_t position) const { return columns[position].IsNull(row); }
  std::string_view Bytes(size_t position) const {
    return columns[position].data<std::string_view>()[row];
  }
  Datum Value(const FieldWriter& writer) const {
    const Column& column = columns[writer.position];
    if (column.layout == Layout::kBytes) return Datum::Of(Bytes(writer.position));
    if (column.layout == Layout::kBits64) return {{column.data<uint64_t>()[row], 0}, false};
    if (column.layout == Layout::kBits32) return {{column.data<uint32_t>()[row], 0}, false};
    return {{column.data<uint8_t>()[row], 0}, false};
  }
  RowInColumns Nested(const FieldWriter& writer) const {
    return {columns[writer.position].fields, row};
  }

  const Column* columns;
  uint32_t row;
};

struct BinaryRow {
  BinaryRow(std::string_view row, const Type& type)
      : data(row.data()), shape(type.children.size()) {}

  bool IsNull(size_t position) const { return RowShape::IsNull(data, position); }
  std::string_view Bytes(size_t position) const {
    return ReadBytesField(data, shape.slot(position));
  }
  Datum Value(const FieldWriter& writer) const {
    return writer.form.Read(data, shape.slot(writer.position));
  }
  BinaryRow Nested(const FieldWriter& writer) const {
    return {Bytes(writer.position), *writer.type};
  }

  const char* data;
  RowShape shape;
};

class MessageWriter {
 public:
  MessageWriter(const std::optional<std::string>& null_literal, ByteBuffer& out, Arena& scratch)
      : null_literal_(null_literal), out_(out), scratch_(scratch) {}

  template <typename Row>
  bool WriteFields(std::span<const FieldWriter> writers, const Row& row) {
    for (const FieldWriter& writer : writers) {
      if (row.IsNull(writer.position)) {
        if (writer.field->required) return false;
        continue;
      }
      const size_t start = out_.size();
      if (!WriteField(writer, row)) return false;
      for (const size_t rival : writer.rivals) {
        if (!row.IsNull(rival)) out_.Truncate(start);
      }
    }
    return true;
  }

 private:
  template <typename Row>
  bool WriteField(const FieldWriter& writer, const Row& row) {
    if (writer.field->repeated) {
      const std::string_view bytes = row.Bytes(writer.position);
      return writer.field->is_map ? WriteMap(writer, bytes) : WriteArray(writer, ArrayView(bytes));
    }
    if (writer.kind < Kind::kMessage) return WriteScalar(writer, row.Value(writer));
    const size_t start = BeginMessage(writer);
    if (!WriteFields(writer.parts, row.Nested(writer))) return false;
    EndMessage(writer, start);
    return true;
  }

  // Requires: not NULL, unless it is a number, which is then zero, or an enum.
  [[gnu::always_inline]] bool WriteScalar(const FieldWriter& writer, const Datum& value) {
    if (writer.kind == Kind::kString || writer.kind == Kind::kBytes) {
      WriteBytes(writer, value.bytes());
      return true;
    }
    const uint64_t bits = BitsOf(writer, value);
    if (writer.omits_zero) {
      if (bits == 0) return true;
      if (IsNegativeZero(writer.type->id, bits)) return false;
    }
    char* to = PutVarint(writer.tag, out_.Reserve(2 * kMaxVarintBytes));
    out_.Commit(PutNumber(writer.kind, bits, to));
    return true;
  }

  // Whether it is written depends on the version of protoc that generated the class.
  static bool IsNegativeZero(TypeId type, uint64_t bits) {
    return (type == TypeId::kFloat && bits == uint64_t{1} << 31) ||
           (type == TypeId::kDouble && bits == uint64_t{1} << 63);
  }

  [[gnu::always_inline]] void WriteBytes(const FieldWriter& writer, std::string_view bytes) {
    if (writer.omits_zero && bytes.empty()) return;
    if (writer.kind == Kind::kString && !IsAscii(bytes)) bytes = RepairUtf8(bytes, scratch_);
    char* to = PutVarint(writer.tag, out_.Reserve(2 * kMaxVarintBytes + bytes.size()));
    out_.Commit(PutText(bytes, PutVarint(bytes.size(), to)));
  }

  static uint64_t BitsOf(const FieldWriter& writer, const Datum& value) {
    if (writer.kind != Kind::kEnum) return value.bits[0];
    const Enum& values = *writer.field->enumeration;
    const Enum::Value* known = value.is_null            ? nullptr
                               : writer.type->is_text() ? values.Find(value.bytes())
                                                        : values.Find(value.as<int32_t>());
    return static_cast<uint32_t>(known == nullptr ? values.first_number() : known->number);
  }

  static char* PutNumber(Kind kind, uint64_t bits, char* to) {
    switch (kind) {
      case Kind::kFixed32:
        Store(to, static_cast<uint32_t>(bits));
        return to + 4;
      case Kind::kFixed64:
        Store(to, bits);
        return to + 8;
      case Kind::kInt32:
      case Kind::kEnum:
        return PutVarint(int64_t{static_cast<int32_t>(bits)}, to);
      case Kind::kSint32:
        return PutVarint(ToZigZag(static_cast<uint32_t>(bits)), to);
      case Kind::kSint64:
        return PutVarint(ToZigZag(bits), to);
      default:
        return PutVarint(bits, to);
    }
  }

  bool WriteArray(const FieldWriter& writer, ArrayView array) {
    if (writer.field->packed && array.size() != 0) {
      const size_t start = BeginSized(Tag(writer.field->number, WireType::kSized));
      char* to = out_.Reserve(kMaxVarintBytes * array.size());
      for (uint32_t i = 0; i < array.size(); ++i) {
        to = PutNumber(writer.kind, BitsOf(writer, array.Get(writer.form, i)), to);
      }
      out_.Commit(to);
      EndSized(start);
      return true;
    }
    for (uint32_t i = 0; i < array.size(); ++i) {
      if (!WriteElement(writer, array.Get(writer.form, i))) return false;
    }
    return true;
  }

  // Of an array or a map, where Flink replaces a NULL.
  bool WriteElement(const FieldWriter& writer, Datum value) {
    if (writer.kind < Kind::kMessage) {
      return ReplaceNull(writer, value) && WriteScalar(writer, value);
    }
    const size_t start = BeginMessage(writer);
    const bool written = value.is_null
                             ? writer.field->message->required_count == 0
                             : WriteFields(writer.parts, BinaryRow(value.bytes(), *writer.type));
    EndMessage(writer, start);
    return written;
  }

  bool ReplaceNull(const FieldWriter& writer, Datum& value) const {
    if (!value.is_null || writer.kind == Kind::kEnum) return true;
    if (writer.kind == Kind::kString) {
      if (!null_literal_) return false;
      value = Datum::Of(std::string_view(*null_literal_));
    } else {
      value =
          writer.kind == Kind::kBytes ? Datum::Of(std::string_view("")) : Datum::Of(uint64_t{0});
    }
    return true;
  }

  // Flink passes the entries through a HashMap of Java's own strings and numbers.
  bool WriteMap(const FieldWriter& writer, std::string_view map) {
    const FieldWriter& key = writer.parts[0];
    const FieldWriter& value = writer.parts[1];
    const ArrayView key_array(MapKeys(map));
    const ArrayView values(MapValues(map));
    const std::span keys(scratch_.Allocate<Datum>(key_array.size()), key_array.size());
    for (size_t i = 0; i < keys.size(); ++i) {
      keys[i] = key_array.Get(key.form, i);
      if (!ReplaceNull(key, keys[i])) return false;
    }
    const std::optional<Selection> order = MapOrder(*key.type, keys);
    // Flink may fail on a message that is replaced afterwards.
    if (!order || (order->size() < keys.size() && value.kind == Kind::kMessage)) return false;
    for (const uint32_t i : *order) {
      const size_t start = BeginSized(writer.tag);
      if (!WriteElement(key, keys[i]) || !WriteElement(value, values.Get(value.form, i))) {
        return false;
      }
      EndSized(start);
    }
    return true;
  }

  std::optional<Selection> MapOrder(const Type& type, std::span<const Datum> keys) {
    if (keys.size() <= 1) return AllRows(static_cast<uint32_t>(keys.size()));
    if (!type.is_text()) return JavaHashMapOrder(type, keys, scratch_);
    const std::span texts(scratch_.Allocate<std::string_view>(keys.size()), keys.size());
    for (size_t i = 0; i < keys.size(); ++i) texts[i] = RepairUtf8(keys[i].bytes(), scratch_);
    return JavaHashMapOrder(texts, JavaStringHash, scratch_);
  }

  size_t BeginMessage(const FieldWriter& writer) {
    if (writer.kind == Kind::kMessage) return BeginSized(writer.tag);
    WriteVarint(writer.tag);
    return out_.size();
  }

  void EndMessage(const FieldWriter& writer, size_t start) {
    if (writer.kind == Kind::kMessage) {
      EndSized(start);
    } else {
      WriteVarint(writer.field->end_tag());
    }
  }

  // Returns where the content starts.
  size_t BeginSized(uint32_t tag) {
    WriteVarint(tag);
    out_.Append('\0');
    return out_.size();
  }

  void EndSized(size_t start) {
    const size_t size = out_.size() - start;
    size_t more = 0;
    for (size_t rest = size >> 7; rest != 0; rest >>= 7) ++more;
    if (more != 0) {
      out_.Commit(out_.Reserve(more) + more);
      std::memmove(out_.data() + start + more, out_.data() + start, size);
    }
    PutVarint(size, out_.data() + start - 1);
  }

  void WriteVarint(uint64_t value) { out_.Commit(PutVarint(value, out_.Reserve(kMaxVarintBytes))); }

  const std::optional<std::string>& null_literal_;
  ByteBuffer& out_;
  Arena& scratch_;
};

class ProtobufEncoder final : public Encoder {
 public:
  explicit ProtobufEncoder(const CodecSpec& spec)
      : schema_(spec.settings), writers_(BindRow(schema_.root(), spec.row_type)) {
    const Json& literal = spec.settings["nullLiteral"];
    if (!literal.is_null()) null_literal_ = literal.AsString();
  }

  Result Encode(const Batch& batch, uint32_t row, ByteBuffer& out, Arena& scratch) override {
    MessageWriter writer(null_literal_, out, scratch);
    return writer.WriteFields(writers_, RowInColumns{batch.columns, row}) ? Result::kMessage
                                                                          : Result::kUnsure;
  }

 private:
  const Schema schema_;
  const std::vector<FieldWriter> writers_;
  std::optional<std::string> null_literal_;  // Nothing if only Flink's compiler can tell.
};

}  // namespace

std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec) {
  return std::make_unique<ProtobufEncoder>(spec);
}

}  // namespace millrace::protobuf
// NOLINTEND(misc-no-recursion)
