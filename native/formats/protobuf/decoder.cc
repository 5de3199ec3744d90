// Flink counterparts: the generated class's parseFrom, and then ProtoToRowConverter.
// Values go straight into their columns, where a later one replaces an earlier. Arrays, maps and
// defaults wait until the message is complete, since a nested one may come in several pieces.
// Functions that read return where they ended, or nullptr if they are unsure.
#include <optional>
#include <span>
#include <utility>

#include "core/binary_collections.h"
#include "core/datum.h"
#include "core/java_hash_map.h"
#include "formats/protobuf/codec.h"
#include "formats/protobuf/read_plan.h"
#include "functions/text.h"

// NOLINTBEGIN(misc-no-recursion): kMaxDepth, or the type's depth, bounds it.
namespace millrace::protobuf {
namespace {

// Java's limit is 100.
constexpr int kMaxDepth = 64;

// A tag and a value are read before the end is checked.
static_assert(kMessagePadding >= 2 * kMaxVarintBytes);

inline const char* ReadSized(const char* at, const char* end, std::string_view& bytes) {
  uint64_t size = 0;
  at = ReadVarint(at, size);
  if (at == nullptr || at > end || size > static_cast<uint64_t>(end - at)) return nullptr;
  bytes = {at, size};
  return at + size;
}

// Requires: a value of fixed size.
inline void SetBits(ColumnBuilder& values, uint32_t place, Kind kind, uint64_t bits) {
  if (kind == Kind::kInt64 || kind == Kind::kSint64 || kind == Kind::kFixed64) {
    values.Set(place, bits);
  } else if (kind == Kind::kBool) {
    values.Set<uint8_t>(place, bits != 0 ? 1 : 0);
  } else {
    values.Set(place, static_cast<uint32_t>(bits));
  }
}

class ProtobufDecoder final : public Decoder {
 public:
  ProtobufDecoder(const CodecSpec& spec, DecodedRows& rows)
      : rows_(rows),
        plan_(spec.settings, rows.root()),
        root_(plan_.root()),
        ignores_errors_(spec.settings["ignoreParseErrors"].AsBool()) {}

  bool Decode(std::string_view message) override {
    const std::optional<uint32_t> row = rows_.Add();
    if (!row) return false;
    const char* end = message.data() + message.size();
    if (ReadFields(root_, message.data(), end, *row, 0, 0) != nullptr && Finish(root_, *row)) {
      return true;
    }
    plan_.Abandon();
    return false;
  }

  bool DecodeNull() override { return ignores_errors_; }

 private:
  // Up to `end`; or, for a group, past `end_tag`.
  const char* ReadFields(MessageReader& message, const char* at, const char* end, uint32_t row,
                         int depth, uint32_t end_tag) {
    if (depth > kMaxDepth) return nullptr;
    uint64_t missing = message.required_bits;
    while (at < end) {
      uint64_t wide_tag = 0;
      at = ReadVarint(at, wide_tag);
      const auto tag = static_cast<uint32_t>(wide_tag);
      if (at == nullptr || tag != wide_tag) return nullptr;
      FieldReader* reader = message.Find(NumberOf(tag));
      if (reader != nullptr && reader->tag == tag) [[likely]] {
        at = ReadValue(*reader, at, end, row, depth);
        if (!reader->was_unknown) missing &= ~reader->required_bit;
      } else if (WireTypeOf(tag) == WireType::kEndGroup) {
        return tag == end_tag && missing == 0 && at <= end ? at : nullptr;
      } else if (reader != nullptr && reader->field->is_packable() &&
                 WireTypeOf(tag) == WireType::kSized) {
        at = ReadPacked(*reader, at, end);
      } else {
        at = SkipUnknown(tag, at, end, depth);
      }
      if (at == nullptr) return nullptr;
    }
    return at == end && end_tag == 0 && missing == 0 ? at : nullptr;
  }

  const char* SkipUnknown(uint32_t tag, const char* at, const char* end, int depth) {
    if (NumberOf(tag) == 0) return nullptr;
    uint64_t number = 0;
    std::string_view bytes;
    switch (WireTypeOf(tag)) {
      case WireType::kVarint:
        return ReadVarint(at, number);
      case WireType::kFixed64:
        return at + 8;
      case WireType::kFixed32:
        return at + 4;
      case WireType::kSized:
        return ReadSized(at, end, bytes);
      case WireType::kStartGroup:
        return ReadFields(fieldless_, at, end, 0, depth + 1,
                          Tag(NumberOf(tag), WireType::kEndGroup));
      default:
        return nullptr;
    }
  }

  const char* ReadPacked(FieldReader& reader, const char* at, const char* end) {
    std::string_view values;
    end = ReadSized(at, end, values);
    if (end == nullptr) return nullptr;
    at = values.data();
    while (at != nullptr && at < end) at = ReadValue(reader, at, end, 0, 0);
    return at == end ? at : nullptr;
  }

  // The result may lie beyond `end`.
  [[gnu::always_inline]] const char* ReadValue(FieldReader& reader, const char* at, const char* end,
                                               uint32_t row, int depth) {
    uint64_t bits = 0;
    switch (reader.kind) {
      case Kind::kString:
      case Kind::kBytes:
        return ReadBytes(reader, at, end, row);
      case Kind::kMessage:
      case Kind::kGroup:
        return ReadMessage(reader, at, end, row, depth + 1);
      case Kind::kEnum:
        return ReadEnum(reader, at, row);
      case Kind::kFixed32:
        bits = Load<uint32_t>(std::exchange(at, at + 4));
        break;
      case Kind::kFixed64:
        bits = Load<uint64_t>(std::exchange(at, at + 8));
        break;
      default:
        at = ReadVarint(at, bits);
        if (reader.kind == Kind::kSint32) bits = FromZigZag(static_cast<uint32_t>(bits));
        if (reader.kind == Kind::kSint64) bits = FromZigZag(bits);
    }
    if (!MakePlace(reader, row)) return nullptr;
    if (reader.values != nullptr) SetBits(*reader.values, row, reader.kind, bits);
    return at;
  }

  [[gnu::always_inline]] const char* ReadBytes(FieldReader& reader, const char* at, const char* end,
                                               uint32_t row) {
    std::string_view bytes;
    at = ReadSized(at, end, bytes);
    if (at == nullptr || !MakePlace(reader, row)) return nullptr;
    if (reader.kind == Kind::kString && !IsAscii(bytes)) {
      if (reader.field->checks_utf8) {
        if (!IsValidUtf8(bytes)) return nullptr;
      } else if (reader.values != nullptr && reader.values->is_demanded()) {
        bytes = RepairUtf8(bytes, rows_.arena());
      }
    }
    if (reader.values != nullptr) reader.values->Set(row, bytes);
    return at;
  }

  const char* ReadEnum(FieldReader& reader, const char* at, uint32_t row) {
    uint64_t bits = 0;
    at = ReadVarint(at, bits);
    const Enum::Value* value = reader.field->enumeration->Find(static_cast<int32_t>(bits));
    reader.was_unknown = value == nullptr && reader.field->closed;
    if (reader.was_unknown) return at;
    if (!MakePlace(reader, row)) return nullptr;
    if (reader.values == nullptr) return at;
    if (reader.as_text) {
      reader.values->Set(row, value == nullptr ? "UNRECOGNIZED" : std::string_view(value->name));
    } else if (value != nullptr) {
      reader.values->Set(row, value->number);
    } else {
      return nullptr;  // The constant UNRECOGNIZED throws when it is asked for its number.
    }
    return at;
  }

  const char* ReadMessage(FieldReader& reader, const char* at, const char* end, uint32_t row,
                          int depth) {
    uint32_t end_tag = 0;
    if (reader.kind == Kind::kGroup) {
      end_tag = reader.field->end_tag();
    } else {
      std::string_view bytes;
      end = ReadSized(at, end, bytes);
      if (end == nullptr) return nullptr;
      at = bytes.data();
    }
    if (!MakePlace(reader, row)) return nullptr;
    if (reader.column == nullptr) return ReadFields(*reader.child, at, end, row, depth, end_tag);
    if (reader.field->is_map) return ReadEntry(reader, at, end, row, depth);

    reader.values->SetPresent(row);
    if (!reader.collects) reader.count = 1;
    at = ReadFields(*reader.child, at, end, row, depth, end_tag);
    return at != nullptr && reader.collects && !Finish(*reader.child, row) ? nullptr : at;
  }

  const char* ReadEntry(FieldReader& map, const char* at, const char* end, uint32_t place,
                        int depth) {
    MessageReader& entry = *map.child;
    FieldReader& value = entry.fields[1];
    value.was_unknown = false;
    at = ReadFields(entry, at, end, place, depth, 0);
    if (at == nullptr || !Finish(entry, place)) return nullptr;
    if (value.was_unknown) {
      for (ColumnBuilder& part : map.column->parts()) part.Clear(place, 1);
      --map.count;
    }
    return at;
  }

  // For the field's next value. Turns the row into the value's place, if it is an element.
  [[gnu::always_inline]] static bool MakePlace(FieldReader& reader, uint32_t& row) {
    if (reader.collects) {
      if (reader.count == ColumnBuilder::kMaxElements) return false;
      row = reader.count++;
    } else if (reader.oneof != nullptr) {
      FieldReader* earlier = std::exchange(*reader.oneof, &reader);
      if (earlier != nullptr && earlier != &reader) return Unset(*earlier, row);
    }
    return true;
  }

  // Should a replaced message come back, some generated classes merge it with the old one.
  static bool Unset(FieldReader& member, uint32_t row) {
    if (member.column == nullptr) return true;
    member.column->Clear(row, 1);
    return member.child == nullptr;
  }

  // Also readies the reader for another message.
  bool Finish(MessageReader& message, uint32_t row) {
    for (FieldReader*& member : message.oneofs) member = nullptr;
    for (FieldReader* reader : message.unfinished) {
      if (reader->collects || reader->child != nullptr) {
        if (!FinishParts(*reader, row)) return false;
      } else if (reader->column->IsNull(row)) {
        SetDefault(*reader, row);
      }
    }
    return true;
  }

  static void SetDefault(const FieldReader& reader, uint32_t row) {
    if (reader.as_text || reader.kind == Kind::kBytes) {
      reader.column->Set(row, reader.default_bytes);
    } else {
      SetBits(*reader.column, row, reader.kind, reader.field->default_bits);
    }
  }

  bool FinishParts(FieldReader& reader, uint32_t row) {
    if (reader.count == 0 && !reader.reads_default) return true;
    ColumnBuilder& column = *reader.column;
    if (!reader.collects) {
      column.SetPresent(row);
      if (!Finish(*reader.child, row)) return false;
    } else if (!reader.field->is_map) {
      column.SetArray(row, reader.count, rows_.arena());
    } else if (!column.is_demanded()) {
      column.ClearParts(reader.count);
    } else if (const auto order = MapOrder(column.parts()[0], reader.count)) {
      column.SetMap(row, reader.count, *order, rows_.arena());
    } else {
      return false;
    }
    reader.count = 0;
    return true;
  }

  std::optional<Selection> MapOrder(const ColumnBuilder& keys, uint32_t size) {
    if (size <= 1) return AllRows(size);
    Arena& arena = rows_.arena();
    const std::span datums(arena.Allocate<Datum>(size), size);
    GetDatums(keys.type(), keys.Finish(size, arena), datums, arena);
    return JavaHashMapOrder(keys.type(), datums, arena);
  }

  DecodedRows& rows_;
  ReadPlan plan_;
  MessageReader& root_;
  MessageReader fieldless_;
  const bool ignores_errors_;
};

}  // namespace

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows) {
  return std::make_unique<ProtobufDecoder>(spec, rows);
}

}  // namespace millrace::protobuf
// NOLINTEND(misc-no-recursion)
