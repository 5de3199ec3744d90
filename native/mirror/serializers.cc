#include "mirror/serializers.h"

#include <span>

#include "core/array_elements.h"
#include "core/errors.h"
#include "core/row_codec.h"
#include "mirror/foreign_rows.h"
#include "operators/rank/row_list_format.h"

namespace millrace {
namespace {

using Kind = Serializer::Kind;

constexpr RowShape kOneField(1);

template <typename T>
void AppendNative(T value, std::string& to, size_t width = sizeof(T)) {
  to.append(reinterpret_cast<const char*>(&value), width);
}

void WriteNumber(std::string_view little_endian, std::string& to) {
  to.append(little_endian.rbegin(), little_endian.rend());
}

void WriteScalar(const Type& type, std::string_view blob, std::string& to) {
  if (FitsInSlot(type)) return WriteNumber(blob.substr(0, ValueWidth(type.layout())), to);
  if (type.stores_nanos()) {
    WriteNumber(blob.substr(kOneField.fixed_size, 8), to);
    return WriteNumber(blob.substr(kOneField.slot(0), 4), to);
  }
  CheckRow(Type::Row({type}), blob);
  const std::string_view bytes = ReadBytesField(blob.data(), kOneField.slot(0));
  if (type.id != TypeId::kVariant) return AppendSized(bytes, to);
  FlinkInput variant(bytes);
  const std::string_view metadata = variant.ReadSized();
  const std::string_view value = variant.ReadRest();
  AppendNumber(value.size(), 4, to);
  AppendNumber(metadata.size(), 4, to);
  to.append(value).append(metadata);
}

std::string ReadScalar(const Type& type, FlinkInput& in, Arena& scratch) {
  std::string tail;
  if (FitsInSlot(type)) {
    AppendNative(in.ReadNumber(ValueWidth(type.layout())), tail);
    return tail;
  }
  if (type.stores_nanos()) {
    AppendNative(in.ReadNumber(8), tail);
  } else if (type.id == TypeId::kVariant) {
    const size_t value_size = in.ReadNumber(4);
    const size_t metadata_size = in.ReadNumber(4);
    const std::string_view value = in.Read(value_size);
    AppendSized(in.Read(metadata_size), tail);
    tail += value;
  } else {
    tail = in.ReadSized();
  }
  std::string row(kOneField.header_size, '\0');
  AppendNative(kOneField.fixed_size << 32 | (type.stores_nanos() ? in.ReadNumber(4) : tail.size()),
               row);
  return RewriteRow(Type::Row({type}), row + tail, RowForm::kKey, scratch);
}

// The start of a BinaryArrayData of these longs.
std::string LongsHeader(size_t bytes) {
  std::string header;
  AppendNative(static_cast<uint32_t>(bytes / 8), header);
  header.resize(ArrayHeaderSize(bytes / 8));
  return header;
}

void WriteLongs(std::string_view longs, std::string& to) {
  std::string array = LongsHeader(longs.size()).append(longs);
  array.resize(RoundUp(array.size(), 8));
  AppendSized(array, to);
}

std::string_view ReadLongs(size_t bytes, FlinkInput& in) {
  FlinkInput array(in.ReadSized());
  const std::string header = LongsHeader(bytes);
  if (array.Read(header.size()) != header) {
    throw UnreadableEntry("does not have as many counts as this query keeps");
  }
  return array.Read(bytes);
}

struct Unwritten {
  std::string_view fixed;
  std::span<const std::string> blobs;
};

void WritePart(const Serializer& part, Unwritten& value, std::string& to) {
  if (part.kind == Kind::kTuple) {
    for (const Serializer& field : part.children) WritePart(field, value, to);
  } else if (part.kind == Kind::kScalar) {
    const size_t width = ValueWidth(part.type.layout());
    MILLRACE_CHECK(FitsInSlot(part.type) && width <= value.fixed.size(), "a scalar has no room");
    WriteNumber(value.fixed.substr(0, width), to);
    value.fixed.remove_prefix(width);
  } else if (part.kind == Kind::kLongs) {
    WriteLongs(std::exchange(value.fixed, {}), to);
  } else if (value.blobs.empty()) {
    WriteBlob(part, std::exchange(value.fixed, {}), to);
  } else {
    WriteBlob(part, value.blobs.front(), to);
    value.blobs = value.blobs.subspan(1);
  }
}

void ReadPart(const Serializer& part, ValueShape shape, FlinkInput& in, StoredValue& value,
              Arena& scratch) {
  if (part.kind == Kind::kTuple) {
    for (const Serializer& field : part.children) ReadPart(field, shape, in, value, scratch);
  } else if (part.kind == Kind::kScalar) {
    const size_t width = ValueWidth(part.type.layout());
    MILLRACE_CHECK(FitsInSlot(part.type), "a scalar has no room");
    AppendNative(in.ReadNumber(width), value.fixed, width);
  } else if (part.kind == Kind::kLongs) {
    value.fixed += ReadLongs(shape.fixed_size - value.fixed.size(), in);
  } else if (value.blobs.size() == shape.blob_count) {
    value.fixed += ReadBlob(part, in, scratch);
  } else {
    value.blobs.push_back(ReadBlob(part, in, scratch));
  }
}

}  // namespace

std::string_view TakePackedRow(std::string_view& packed) {
  const auto size = Load<uint64_t>(AtLeast(8, packed).data());
  AtLeast(size, packed.substr(8));
  return TakePacked(packed);
}

void WriteValue(const Serializer& serializer, const StoredValue& value, std::string& to) {
  Unwritten unwritten{value.fixed, value.blobs};
  WritePart(serializer, unwritten, to);
  MILLRACE_CHECK(unwritten.fixed.empty() && unwritten.blobs.empty(),
                 "a mirror leaves out a part of its table's value");
}

StoredValue ReadValue(const Serializer& serializer, ValueShape shape, FlinkInput& in,
                      Arena& scratch) {
  StoredValue value;
  ReadPart(serializer, shape, in, value, scratch);
  if (value.fixed.size() != shape.fixed_size || value.blobs.size() != shape.blob_count) {
    throw UnreadableEntry("does not have the size that this query keeps");
  }
  return value;
}

void WriteBlob(const Serializer& serializer, std::string_view blob, std::string& to) {
  switch (serializer.kind) {
    case Kind::kRow:
    case Kind::kKeyRow:
      return AppendSized(blob, to);
    case Kind::kScalar:
      return WriteScalar(serializer.type, blob, to);
    case Kind::kOpaque:
    case Kind::kTimeWindow:
      to += blob;
      return;
    default:
      throw InternalError("a mirror's serializer does not fit one blob");
  }
}

std::string ReadBlob(const Serializer& serializer, FlinkInput& in, Arena& scratch) {
  switch (serializer.kind) {
    case Kind::kRow:
      return RewriteRow(serializer.type, in.ReadSized(), RowForm::kStored, scratch);
    case Kind::kKeyRow:
      return RewriteRow(serializer.type, in.ReadSized(), RowForm::kKey, scratch);
    case Kind::kScalar:
      return ReadScalar(serializer.type, in, scratch);
    case Kind::kOpaque: {
      if (serializer.type.id != TypeId::kRow) return std::string(in.ReadRest());
      std::string blob;  // Of a row that native code reads.
      AppendSized(RewriteRow(serializer.type, in.ReadSized(), RowForm::kStored, scratch), blob);
      return blob;
    }
    case Kind::kTimeWindow:
      return std::string(in.Read(2 * sizeof(int64_t)));
    default:
      throw InternalError("a mirror's serializer does not fit one blob");
  }
}

}  // namespace millrace
