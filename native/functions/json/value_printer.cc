#include "functions/json/value_printer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.h"
#include "core/map_types.h"
#include "core/row_codec.h"
#include "functions/json/scalar_text.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/time/calendar.h"

namespace millrace::json {
namespace {

using Form = ElementForm::Kind;

std::optional<std::vector<Type>> PrintedChildren(const Type& type) {
  switch (type.id) {
    case TypeId::kMap:
    case TypeId::kMultiset:
      if (!type.children[0].is_text()) return std::nullopt;
      return std::vector{MapValueType(type)};
    case TypeId::kRow:
      if (type.names.size() != type.children.size()) return std::nullopt;
      return type.children;
    case TypeId::kDate:
    case TypeId::kTime:
    case TypeId::kIntervalYearMonth:
    case TypeId::kIntervalDayTime:
    case TypeId::kRaw:
    case TypeId::kVariant:
      return std::nullopt;
    default:
      return type.children;
  }
}

Datum ReadCell(const Column& column, uint32_t row) {
  Datum datum;
  WithBits(column.layout, [&]<typename Bits>() { datum = Datum::Of(column.data<Bits>()[row]); });
  if (column.nanos != nullptr) datum.bits[1] = column.nanos[row];
  return datum;
}

Datum ReadField(ElementForm form, const char* row, size_t slot) {
  const auto word = Load<uint64_t>(row + slot);
  if (form.fits_slot()) return Datum::Of(word);
  if (form.kind == Form::kWideDecimal) return Datum::Of(ReadWideDecimalField(row, slot));
  if (form.kind != Form::kNanos) return Datum::Of(ReadBytesField(row, slot));
  return {{Load<uint64_t>(row + (word >> 32)), static_cast<uint32_t>(word)}, false};
}

}  // namespace

void SortLabels(std::span<Label> labels) {
  std::ranges::sort(labels, [](const Label& left, const Label& right) {
    const int order = CompareText(left.name, right.name, /*both_java_strings=*/true);
    return order != 0 ? order < 0 : left.index < right.index;
  });
}

std::optional<Shape> Shape::Of(const Type& type) {
  const std::optional<std::vector<Type>> children = PrintedChildren(type);
  if (!children) return std::nullopt;
  Shape shape{type.id, type.scale, ElementForm::Of(type), {}, type.names, {}};
  for (const Type& child : *children) {
    std::optional<Shape> of_child = Of(child);
    if (!of_child) return std::nullopt;
    shape.children.push_back(std::move(*of_child));
  }
  std::vector<Label> labels(type.names.size());
  for (uint32_t i = 0; i < labels.size(); ++i) labels[i] = {type.names[i], i};
  SortLabels(labels);
  for (const Label& label : labels) shape.order.push_back(label.index);
  return shape;
}

void ObjectWriter::BeginMember(std::string_view name) {
  if (last_name_ == name) out_.Truncate(last_);
  last_ = out_.size();
  last_name_ = name;
  if (last_ != first_) out_.Append(',');
  AppendQuoted(name, out_);
  out_.Append(':');
}

void ValuePrinter::Append(const Shape& shape, const Column& column, uint32_t row) {
  if (column.IsNull(row)) return out_.Append("null");
  if (shape.id != TypeId::kRow) return Append(shape, ReadCell(column, row));
  ObjectWriter object(out_);
  for (const uint32_t field : shape.order) {
    object.BeginMember(shape.names[field]);
    Append(shape.children[field], column.fields[field], row);
  }
  object.End();
}

void ValuePrinter::Append(const Shape& shape, const Datum& value) {
  const auto integer = [&](int64_t number) {
    out_.CommitTo(WriteInteger(number, out_.Reserve(kMaxIntegerText)));
  };
  switch (value.is_null ? TypeId::kNull : shape.id) {
    case TypeId::kBoolean:
      return out_.Append(value.as<uint8_t>() != 0 ? "true" : "false");
    case TypeId::kTinyInt:
      return integer(value.as<int8_t>());
    case TypeId::kSmallInt:
      return integer(value.as<int16_t>());
    case TypeId::kInt:
      return integer(value.as<int32_t>());
    case TypeId::kBigInt:
      return integer(value.as<int64_t>());
    case TypeId::kFloat:
      return AppendDouble(value.as<float>());
    case TypeId::kDouble:
      return AppendDouble(value.as<double>());
    case TypeId::kDecimal:
      return AppendDecimal(shape.form.fits_slot() ? value.as<int64_t>() : value.as<Int128>(),
                           shape.scale);
    case TypeId::kChar:
    case TypeId::kVarchar:
      return AppendQuoted(RepairUtf8(value.bytes(), arena_), out_);
    case TypeId::kBinary:
    case TypeId::kVarbinary:
      return AppendQuotedBase64(value.bytes(), out_);
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      return AppendTimestamp(value, shape.id == TypeId::kTimestampLtz);
    case TypeId::kArray:
      return AppendArray(shape.children[0], ArrayView(value.bytes()));
    case TypeId::kMap:
    case TypeId::kMultiset:
      return AppendMap(shape.children[0], value.bytes());
    case TypeId::kRow:
      return AppendBinaryRow(shape, value.bytes().data());
    default:
      return out_.Append("null");
  }
}

void ValuePrinter::AppendDouble(double value) {
  char room[kMaxFloatTextSize];
  const std::string_view text(room, PrintDouble(value, jvm_, room));
  std::isfinite(value) ? AppendBigDecimal(text, out_) : AppendQuoted(text, out_);
}

void ValuePrinter::AppendDecimal(Int128 unscaled, int scale) {
  char room[kMaxDecimalText];
  AppendBigDecimal({room, WriteDecimal({unscaled, scale}, room)}, out_);
}

void ValuePrinter::AppendTimestamp(const Datum& value, bool is_instant) {
  const auto millis = value.as<int64_t>();
  out_.Append('"');
  // The day wraps, as in TimestampData.toLocalDateTime.
  AppendIsoDateTime(
      static_cast<int32_t>(FloorDiv(millis, kMillisPerDay)),
      FloorMod(millis, kMillisPerDay) * kNanosPerMilli + static_cast<int32_t>(value.bits[1]), out_);
  out_.Append(is_instant ? "Z\"" : "\"");
}

void ValuePrinter::AppendArray(const Shape& element, ArrayView array) {
  out_.Append('[');
  for (uint32_t i = 0; i < array.size(); ++i) {
    if (i > 0) out_.Append(',');
    Append(element, array.Get(element.form, i));
  }
  out_.Append(']');
}

void ValuePrinter::AppendMap(const Shape& value, std::string_view map) {
  const ArrayView keys(MapKeys(map));
  const ArrayView values(MapValues(map));
  const size_t first = keys_.size();
  for (uint32_t i = 0; i < keys.size(); ++i) {
    if (keys.IsNull(i)) {
      throw UserError("java.lang.IllegalArgumentException",
                      "Key at index " + std::to_string(i) +
                          " was null. This is not supported during conversion to JSON.");
    }
    keys_.Add({RepairUtf8(keys.Bytes(i), arena_), i});
  }
  SortLabels(keys_.From(first));
  ObjectWriter object(out_);
  for (size_t i = first; i < keys_.size(); ++i) {
    object.BeginMember(keys_[i].name);
    Append(value, values.Get(value.form, keys_[i].index));
  }
  object.End();
  keys_.Resize(first);
}

void ValuePrinter::AppendBinaryRow(const Shape& shape, const char* row) {
  const RowShape slots(shape.children.size());
  ObjectWriter object(out_);
  for (const uint32_t field : shape.order) {
    const Shape& child = shape.children[field];
    object.BeginMember(shape.names[field]);
    Append(child,
           RowShape::IsNull(row, field) ? Datum{} : ReadField(child.form, row, slots.slot(field)));
  }
  object.End();
}

}  // namespace millrace::json
