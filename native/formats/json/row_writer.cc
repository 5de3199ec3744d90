#include "formats/json/row_writer.h"

#include <cstring>

#include "core/map_types.h"
#include "core/row_codec.h"
#include "formats/datum_at.h"
#include "formats/json/members.h"
#include "formats/json/numbers.h"
#include "formats/json/quoting.h"
#include "formats/json/types.h"
#include "functions/json/scalar_text.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/text/radix_encodings.h"
#include "functions/time/calendar.h"
#include "functions/time/digits.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::json {
namespace {

constexpr size_t kLabelStep = 32;
constexpr size_t kMaxScalarBytes = 64;
// About a million years, within which Flink's arithmetic does not overflow.
constexpr int64_t kMaxMillis = int64_t{1} << 55;

void AppendInteger(int64_t value, ByteBuffer& out) {
  out.Commit(WriteInteger(value, out.Reserve(kMaxScalarBytes)));
}

void AppendInQuotes(std::string_view text, ByteBuffer& out) {
  out.Commit(PutText("\"", PutText(text, PutText("\"", out.Reserve(text.size() + 2)))));
}

bool AppendTime(int32_t millis, bool with_fraction, ByteBuffer& out) {
  if (millis < 0 || millis >= kMillisPerDay) return false;
  char* to = WriteTwoDigits(millis / kMillisPerHour, PutText("\"", out.Reserve(kMaxScalarBytes)));
  to = WriteTwoDigits(millis / kMillisPerMinute % 60, PutText(":", to));
  to = WriteTwoDigits(millis / kMillisPerSecond % 60, PutText(":", to));
  if (with_fraction) {
    char* const point = to;
    to = WriteTwoDigits(millis % kMillisPerSecond / 10, PutText(".", to));
    *to++ = static_cast<char>('0' + millis % 10);
    to = TrimFraction(point, to);
  }
  out.Commit(PutText("\"", to));
  return true;
}

// Each item since `start` began with a comma.
void Enclose(size_t start, char open, char close, ByteBuffer& out) {
  if (out.size() == start) out.Append(open);
  out.data()[start] = open;
  out.Append(close);
}

}  // namespace

RowWriter::RowWriter(const CodecSpec& spec)
    : jvm_(spec.jvm),
      iso_timestamps_(spec.settings["isoTimestamps"].AsBool()),
      plain_decimals_(spec.settings["plainDecimals"].AsBool()),
      trims_decimals_(!spec.settings["trimsDecimals"].is_null()),
      time_fractions_(!spec.settings["timeFractions"].is_null()),
      ignore_null_fields_(spec.settings["ignoreNullFields"].AsBool()),
      null_key_literal_(spec.settings["nullKeyLiteral"].AsString()),
      root_(ShapeOf(spec.row_type)) {
  RequireJsonType(spec.row_type);
  const std::string& mode = spec.settings["nullKeyMode"].AsString();
  if (mode == "DROP") null_keys_ = NullKeys::kDrop;
  if (mode == "LITERAL") null_keys_ = NullKeys::kLiteral;
}

RowWriter::Shape RowWriter::ShapeOf(const Type& type) {
  Shape shape{.id = type.id, .scale = type.scale, .form = ElementForm::Of(type)};
  if (type.id == TypeId::kMultiset) {
    shape.parts.push_back(ShapeOf(MultisetCountType()));
  } else if (type.id == TypeId::kArray || type.id == TypeId::kMap) {
    shape.parts.push_back(ShapeOf(type.children.back()));
  } else if (type.id == TypeId::kRow) {
    Arena arena;
    TextBuffer scratch(arena);
    ByteBuffer name;
    for (size_t i = 0; i < type.children.size(); ++i) {
      name.Clear();
      if (!AppendJacksonString(type.names.at(i), name, scratch)) {
        throw CodecRefusal("a field's name is not valid Unicode");
      }
      Shape& field = shape.parts.emplace_back(ShapeOf(type.children[i]));
      field.label = ',' + std::string(name.data(), name.size()) + ':';
      field.label_size = field.label.size();
      field.label.resize(RoundUp(field.label_size, kLabelStep));
    }
  }
  return shape;
}

bool RowWriter::Write(const Column* fields, uint32_t row, ByteBuffer& out, Arena& scratch) {
  Output output{out, scratch, TextBuffer(scratch)};
  return WriteColumns(root_, fields, row, output);
}

template <typename IsNull, typename WriteField>
bool RowWriter::WriteObject(Shape& shape, IsNull is_null, WriteField write_field, Output& out) {
  ByteBuffer& bytes = out.bytes;
  const size_t start = bytes.size();
  size_t next = 0;
  for (Shape& field : shape.parts) {
    const size_t position = next++;
    const bool null = is_null(position);
    if (null && ignore_null_fields_) continue;
    const std::string_view label = field.label;
    char* to = bytes.Reserve(label.size() + 4);
    std::memcpy(to, label.data(), kLabelStep);
    if (label.size() > kLabelStep) std::memcpy(to, label.data(), label.size());
    to += field.label_size;
    bytes.Commit(null ? PutText("null", to) : to);
    if (!null && !write_field(field, position)) return false;
  }
  Enclose(start, '{', '}', bytes);
  return true;
}

[[gnu::always_inline]] inline bool RowWriter::WriteCell(Shape& shape, const Column& column,
                                                        uint32_t row, Output& out) {
  switch (shape.id) {
    case TypeId::kInt:
      AppendInteger(column.data<int32_t>()[row], out.bytes);
      return true;
    case TypeId::kBigInt:
      AppendInteger(column.data<int64_t>()[row], out.bytes);
      return true;
    case TypeId::kChar:
    case TypeId::kVarchar:
      return AppendJacksonString(column.data<std::string_view>()[row], out.bytes, out.scratch);
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      return WriteTimestamp(shape, column.data<int64_t>()[row], column.Nanos(row), out);
    case TypeId::kRow:
      return WriteColumns(shape, column.fields, row, out);
    default:
      return WriteDatum(shape, DatumAt(column, row), out);
  }
}

bool RowWriter::WriteColumns(Shape& shape, const Column* fields, uint32_t row, Output& out) {
  return WriteObject(
      shape, [&](size_t i) { return fields[i].IsNull(row); },
      [&](Shape& field, size_t i) { return WriteCell(field, fields[i], row, out); }, out);
}

bool RowWriter::WriteDatum(Shape& shape, const Datum& value, Output& out) {
  ByteBuffer& bytes = out.bytes;
  if (value.is_null) {
    bytes.Append("null");
    return true;
  }
  switch (shape.id) {
    case TypeId::kBoolean:
      bytes.Append(value.as<uint8_t>() != 0 ? "true" : "false");
      return true;
    case TypeId::kTinyInt:
      AppendInteger(value.as<int8_t>(), bytes);
      return true;
    case TypeId::kSmallInt:
      AppendInteger(value.as<int16_t>(), bytes);
      return true;
    case TypeId::kInt:
    case TypeId::kIntervalYearMonth:
      AppendInteger(value.as<int32_t>(), bytes);
      return true;
    case TypeId::kBigInt:
    case TypeId::kIntervalDayTime:
      AppendInteger(value.as<int64_t>(), bytes);
      return true;
    case TypeId::kFloat:
      AppendFloat(PrintFloat, value.as<float>(), jvm_, bytes);
      return true;
    case TypeId::kDouble:
      AppendFloat(PrintDouble, value.as<double>(), jvm_, bytes);
      return true;
    case TypeId::kDecimal:
      WriteDecimalValue(shape, value, out);
      return true;
    case TypeId::kChar:
    case TypeId::kVarchar:
      return AppendJacksonString(value.bytes(), bytes, out.scratch);
    case TypeId::kBinary:
    case TypeId::kVarbinary:
      bytes.Append('"');
      bytes.Commit(PutBase64(value.bytes(), bytes.Reserve(Base64Size(value.bytes().size()))));
      bytes.Append('"');
      return true;
    case TypeId::kDate:
      out.scratch.Truncate(0);
      AppendIsoDate(value.as<int32_t>(), out.scratch);
      AppendInQuotes(out.scratch.view(), bytes);
      return true;
    case TypeId::kTime:
      return AppendTime(value.as<int32_t>(), time_fractions_, bytes);
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      return WriteTimestamp(shape, value.as<int64_t>(), static_cast<int32_t>(value.bits[1]), out);
    case TypeId::kArray:
      return WriteArray(shape.parts[0], ArrayView(value.bytes()), out);
    case TypeId::kMap:
    case TypeId::kMultiset:
      return WriteMap(shape.parts[0], value.bytes(), out);
    case TypeId::kRow: {
      const char* row = value.bytes().data();
      const RowShape layout(shape.parts.size());
      return WriteObject(
          shape, [&](size_t i) { return RowShape::IsNull(row, i); },
          [&](Shape& field, size_t i) {
            return WriteDatum(field, field.form.Read(row, layout.slot(i)), out);
          },
          out);
    }
    default:
      return false;
  }
}

bool RowWriter::WriteTimestamp(Shape& shape, int64_t millis, int32_t nanos, Output& out) const {
  if (millis <= -kMaxMillis || millis >= kMaxMillis) return false;
  const int64_t minute = FloorDiv(millis, kMillisPerMinute);
  if (minute != shape.minute) {
    const int64_t start = minute * kMillisPerMinute;
    out.scratch.Truncate(0);
    out.scratch.Append('"');
    AppendIsoDateTime(static_cast<int32_t>(FloorDiv(start, kMillisPerDay)),
                      FloorMod(start, kMillisPerDay) * kNanosPerMilli, out.scratch);
    shape.minute = minute;
    shape.minute_size = out.scratch.size() - std::strlen("00");
    out.scratch.view().copy(shape.minute_text.data(), shape.minute_size);
    if (!iso_timestamps_) shape.minute_text[shape.minute_size - std::strlen("T00:00:")] = ' ';
  }
  char* to = out.bytes.Reserve(kMaxScalarBytes);
  std::memcpy(to, shape.minute_text.data(), shape.minute_text.size());
  const auto of_minute = static_cast<uint32_t>(millis - minute * kMillisPerMinute);
  to = WriteTwoDigits(of_minute / 1000, to + shape.minute_size);
  if (of_minute % 1000 != 0 || nanos != 0) {
    *to = '.';
    to = WriteDigits(of_minute % 1000, 3, to + 1);
    if (nanos != 0) to = WriteDigits(nanos, 6, to);
    while (to[-1] == '0') --to;
  }
  if (shape.id == TypeId::kTimestampLtz) *to++ = 'Z';
  *to = '"';
  out.bytes.Commit(to + 1);
  return true;
}

void RowWriter::WriteDecimalValue(const Shape& shape, const Datum& value, Output& out) const {
  const bool wide = shape.form.kind == ElementForm::Kind::kWideDecimal;
  char* const text = out.bytes.Reserve(kMaxScalarBytes);
  char* const end =
      WriteDecimal({wide ? value.as<Int128>() : value.as<int64_t>(), shape.scale}, text);
  if (plain_decimals_) return out.bytes.Commit(trims_decimals_ ? TrimFraction(text, end) : end);
  out.scratch.Truncate(0);
  AppendStrippedDecimal({text, end}, out.scratch);
  out.bytes.Commit(PutText(out.scratch.view(), text));
}

bool RowWriter::WriteArray(Shape& element, ArrayView array, Output& out) {
  const size_t start = out.bytes.size();
  for (uint32_t i = 0; i < array.size(); ++i) {
    out.bytes.Append(',');
    if (!WriteDatum(element, array.Get(element.form, i), out)) return false;
  }
  Enclose(start, '[', ']', out.bytes);
  return true;
}

bool RowWriter::WriteMap(Shape& value, std::string_view map, Output& out) {
  const ArrayView keys(MapKeys(map));
  const ArrayView values(MapValues(map));
  auto* names = out.arena.Allocate<std::string_view>(keys.size());
  size_t count = 0;
  const size_t start = out.bytes.size();
  for (uint32_t i = 0; i < keys.size(); ++i) {
    if (keys.IsNull(i) && null_keys_ == NullKeys::kFail) return false;
    if (keys.IsNull(i) && null_keys_ == NullKeys::kDrop) continue;
    names[count] = keys.IsNull(i) ? std::string_view(null_key_literal_) : keys.Bytes(i);
    out.bytes.Append(',');
    if (!AppendJacksonString(names[count++], out.bytes, out.scratch)) return false;
    out.bytes.Append(':');
    if (!WriteDatum(value, values.Get(value.form, i), out)) return false;
  }
  Enclose(start, '{', '}', out.bytes);
  return !HasRepeatedName({names, count});
}

}  // namespace millrace::json
// NOLINTEND(misc-no-recursion)
