#include "formats/avro/writer.h"

#include <cmath>
#include <optional>

#include "core/binary_collections.h"
#include "core/java_hash_map.h"
#include "core/map_types.h"
#include "core/row_codec.h"
#include "formats/avro/binary.h"
#include "functions/text.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::avro {
namespace {

// Beyond it, the days overflow an int in one of Flink's two timestamp mappings.
constexpr int64_t kMaxMillis = int64_t{2'000'000'000} * 86'400'000;

void WriteDecimal(Int128 unscaled, ByteBuffer& out) {
  char* to = out.Reserve(1 + sizeof(Int128));
  const size_t size = WriteUnscaled(unscaled, to + 1);
  *to = static_cast<char>(2 * size);
  out.Commit(to + 1 + size);
}

// CollectionUtil.newHashMapWithExpectedSize.
uint32_t MapCapacity(uint32_t size) {
  return size <= 2 ? size + 1 : static_cast<uint32_t>(std::ceil(static_cast<float>(size) / 0.75F));
}

}  // namespace

// One row of a column, read like a Datum.
struct Writer::Cell {
  Cell(const Column& of, uint32_t at) : column(of), row(at), is_null(of.IsNull(at)) {}

  template <typename T>
  T as() const {
    return column.data<T>()[row];
  }

  const Column& column;
  uint32_t row;
  bool is_null;
};

Writer::Writer(const Plan& plan, const Type& type) : element_form_(ElementForm::Of(type)) {
  const std::optional<uint32_t> null = plan.BranchOfTwo(Kind::kNull);
  optional_ = null.has_value();
  null_first_ = null == 0U;
  const Plan& value = null ? plan.parts[1 - *null] : plan;
  form_ = FormOf(value, type);
  if (form_ == Form::kMap) {
    parts_.emplace_back(value.parts[0], MapValueType(type));
  } else if (form_ == Form::kArray || form_ == Form::kRecord) {
    for (size_t i = 0; i < type.children.size(); ++i) {
      parts_.emplace_back(value.parts.at(i), type.children[i]);
    }
  }
}

Writer::Form Writer::FormOf(const Plan& plan, const Type& type) {
  if (!plan.Fits(type)) return Form::kUnsure;
  switch (plan.kind) {
    case Kind::kBoolean:
      return Form::kBoolean;
    case Kind::kInt:
      if (type.id == TypeId::kTinyInt) return Form::kInt8;
      return type.id == TypeId::kSmallInt ? Form::kInt16 : Form::kInt32;
    case Kind::kLong:
      return type.is_timestamp() ? Form::kTimestamp : Form::kInt64;
    case Kind::kFloat:
      return Form::kFloat;
    case Kind::kDouble:
      return Form::kDouble;
    case Kind::kString:
      return Form::kText;
    case Kind::kBytes:
      if (type.is_binary()) return Form::kBinary;
      return type.layout() == Layout::kBits128 ? Form::kDecimal128 : Form::kDecimal64;
    case Kind::kArray:
      return Form::kArray;
    case Kind::kMap:
      return Form::kMap;
    case Kind::kRecord:
      return Form::kRecord;
    default:  // Flink cannot write an enum, a fixed or any other union.
      return Form::kUnsure;
  }
}

template <typename Value>
[[gnu::always_inline]] inline bool Writer::WriteValue(const Value& value, ByteBuffer& out,
                                                      Arena& scratch) const {
  if (!WriteTag(value.is_null, out)) return false;
  if (value.is_null) return true;
  int64_t number = 0;
  switch (form_) {
    case Form::kBoolean:
      out.Append(value.template as<uint8_t>() != 0 ? '\1' : '\0');
      return true;
    case Form::kInt8:
      number = value.template as<int8_t>();
      break;
    case Form::kInt16:
      number = value.template as<int16_t>();
      break;
    case Form::kInt32:
      number = value.template as<int32_t>();
      break;
    case Form::kInt64:
      number = value.template as<int64_t>();
      break;
    case Form::kTimestamp:
      // Flink writes milliseconds, even where the schema says microseconds.
      number = value.template as<int64_t>();
      if (number < -kMaxMillis || number > kMaxMillis) return false;
      break;
    case Form::kFloat:
      WriteFloating(value.template as<float>(), out);
      return true;
    case Form::kDouble:
      WriteFloating(value.template as<double>(), out);
      return true;
    case Form::kDecimal64:
      WriteDecimal(value.template as<int64_t>(), out);
      return true;
    case Form::kDecimal128:
      WriteDecimal(value.template as<Int128>(), out);
      return true;
    case Form::kText:
    case Form::kBinary: {
      const auto bytes = value.template as<std::string_view>();
      WriteBytes(bytes, out);
      return form_ == Form::kBinary || IsAscii(bytes) || IsValidUtf8(bytes);
    }
    case Form::kArray:
      return WriteArray(value.template as<std::string_view>(), out, scratch);
    case Form::kMap:
      return WriteMap(value.template as<std::string_view>(), out, scratch);
    case Form::kRecord:
      return WriteRecord(value, out, scratch);
    case Form::kUnsure:
      return false;
  }
  WriteLong(number, out);
  return true;
}

bool Writer::Write(const Column& column, uint32_t row, ByteBuffer& out, Arena& scratch) const {
  return WriteValue(Cell(column, row), out, scratch);
}

bool Writer::Write(const Datum& value, ByteBuffer& out, Arena& scratch) const {
  return WriteValue(value, out, scratch);
}

bool Writer::WriteRecord(const Cell& record, ByteBuffer& out, Arena& scratch) const {
  const Column* column = record.column.fields;
  for (const Writer& field : parts_) {
    if (!field.WriteValue(Cell(*column++, record.row), out, scratch)) return false;
  }
  return true;
}

bool Writer::WriteRecord(const Datum& record, ByteBuffer& out, Arena& scratch) const {
  const char* row = record.bytes().data();
  const RowShape shape(parts_.size());
  for (size_t i = 0; i < parts_.size(); ++i) {
    const Writer& field = parts_[i];
    const Datum value =
        RowShape::IsNull(row, i) ? Datum() : field.element_form_.Read(row, shape.slot(i));
    if (!field.Write(value, out, scratch)) return false;
  }
  return true;
}

bool Writer::WriteArray(std::string_view bytes, ByteBuffer& out, Arena& scratch) const {
  const ArrayView array(bytes);
  const Writer& element = parts_[0];
  if (array.size() != 0) WriteLong(array.size(), out);
  for (uint32_t i = 0; i < array.size(); ++i) {
    if (!element.Write(array.Get(element.element_form_, i), out, scratch)) return false;
  }
  out.Append('\0');
  return true;
}

// Flink copies the entries into a HashMap of Strings.
bool Writer::WriteMap(std::string_view bytes, ByteBuffer& out, Arena& scratch) const {
  const ArrayView key_array(MapKeys(bytes));
  const ArrayView values(MapValues(bytes));
  const uint32_t size = key_array.size();
  const std::span keys(scratch.Allocate<std::string_view>(size), size);
  for (uint32_t i = 0; i < size; ++i) {
    if (key_array.IsNull(i)) return false;
    keys[i] = key_array.Bytes(i);
    if (!IsValidUtf8(keys[i])) return false;
  }
  const std::optional<Selection> order =
      size < 2 ? AllRows(size) : JavaHashMapOrder(keys, JavaStringHash, scratch, MapCapacity(size));
  if (!order || order->size() != size) return false;
  const Writer& value = parts_[0];
  if (size != 0) WriteLong(size, out);
  for (const uint32_t entry : *order) {
    WriteBytes(keys[entry], out);
    if (!value.Write(values.Get(value.element_form_, entry), out, scratch)) return false;
  }
  out.Append('\0');
  return true;
}

}  // namespace millrace::avro
// NOLINTEND(misc-no-recursion)
