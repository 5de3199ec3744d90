#include "core/testing/text_rows.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <new>
#include <string_view>

#include "core/errors.h"

namespace millrace {
namespace {

constexpr std::array<std::string_view, 4> kKinds = {"+I", "-U", "+U", "-D"};

void AddNullsAndNanos(const Type& type, Column& column, uint32_t size, Arena& arena) {
  column.nulls = arena.Allocate<uint8_t>(size);
  std::fill_n(column.nulls, size, 1);
  if (type.is_timestamp()) column.nanos = arena.AllocateZeroed<int32_t>(size);
  for (size_t i = 0; i < column.field_count; ++i) {
    AddNullsAndNanos(type.children[i], column.fields[i], size, arena);
  }
}

void DropUnusedNulls(Column& column, uint32_t size) {
  column.nulls = NullsIfAny(column.nulls, size);
  for (Column& field : column.children()) DropUnusedNulls(field, size);
}

Column AllNull(const Type& type, uint32_t size, Arena& arena) {
  Column column = Column::Allocate(type, size, arena);
  AddNullsAndNanos(type, column, size, arena);
  return column;
}

class RowParser {
 public:
  RowParser(std::string_view text, uint32_t row, Arena& arena)
      : text_(text), row_(row), arena_(arena) {}

  bool Take(std::string_view token) {
    while (text_.starts_with(' ')) text_.remove_prefix(1);
    if (!text_.starts_with(token)) return false;
    text_.remove_prefix(token.size());
    return true;
  }

  RowKind Kind() {
    for (size_t i = 0; i < kKinds.size(); ++i) {
      if (Take(kKinds[i])) return static_cast<RowKind>(i);
    }
    return RowKind::kInsert;
  }

  void Fields(const Type& type, const Column& column) {
    for (size_t i = 0; i < column.field_count; ++i) {
      MILLRACE_CHECK(i == 0 || Take(","), "a comma is missing before " + std::string(text_));
      Value(type.children[i], column.fields[i]);
    }
  }

  void Value(const Type& type, const Column& column) {
    if (Take("NULL")) return;
    column.nulls[row_] = 0;
    if (column.layout == Layout::kFields) {
      Take("(");
      Fields(type, column);
      Take(")");
    } else if (column.layout == Layout::kBytes) {
      Take("'");
      column.data<std::string_view>()[row_] = arena_.Copy(Until("'"));
      Take("'");
    } else if (type.id == TypeId::kBoolean) {
      column.data<uint8_t>()[row_] = Until(",) ") == "true" ? 1 : 0;
    } else if (type.id == TypeId::kFloat) {
      column.data<float>()[row_] = std::stof(std::string(Until(",) ")));
    } else if (type.id == TypeId::kDouble) {
      column.data<double>()[row_] = std::stod(std::string(Until(",) ")));
    } else {
      const Int128 value = Digits();
      const size_t width = ValueWidth(column.layout);
      CopyBytes(column.data<char>() + row_ * width, &value, width);
      if (Take(":")) column.nanos[row_] = static_cast<int32_t>(Digits());
    }
  }

 private:
  std::string_view Until(std::string_view ends) {
    const std::string_view token = text_.substr(0, text_.find_first_of(ends));
    text_.remove_prefix(token.size());
    return token;
  }

  Int128 Digits() {
    const bool negative = Take("-");
    Int128 value = 0;
    for (const char c : Until(",): ")) {
      if (c != '.') value = value * 10 + (c - '0');
    }
    return negative ? -value : value;
  }

  std::string_view text_;
  uint32_t row_;
  Arena& arena_;
};

Int128 IntegerAt(const Column& column, uint32_t row) {
  switch (column.layout) {
    case Layout::kBits8:
      return column.data<int8_t>()[row];
    case Layout::kBits16:
      return column.data<int16_t>()[row];
    case Layout::kBits32:
      return column.data<int32_t>()[row];
    case Layout::kBits64:
      return column.data<int64_t>()[row];
    default:
      return column.data<Int128>()[row];
  }
}

std::string FormatScaled(Int128 value, int scale) {
  std::string text;
  int digits = 0;
  for (Int128 rest = value < 0 ? -value : value; rest != 0 || digits <= scale; rest /= 10) {
    if (digits++ == scale && scale > 0) text += '.';
    text += static_cast<char>('0' + rest % 10);
  }
  if (value < 0) text += '-';
  return {text.rbegin(), text.rend()};
}

template <typename Float>
std::string FormatFloat(Float value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string FormatFields(const Type& type, std::span<const Column> columns, uint32_t row);

std::string FormatValue(const Type& type, const Column& column, uint32_t row) {
  MILLRACE_CHECK(column.layout == type.layout(), "a column does not have its type's layout");
  if (column.IsNull(row)) return "NULL";
  if (column.layout == Layout::kFields) {
    return '(' + FormatFields(type, column.children(), row) + ')';
  }
  if (column.layout == Layout::kBytes) {
    return '\'' + std::string(column.data<std::string_view>()[row]) + '\'';
  }
  if (type.id == TypeId::kBoolean) return column.data<uint8_t>()[row] != 0 ? "true" : "false";
  if (type.id == TypeId::kFloat) return FormatFloat(column.data<float>()[row]);
  if (type.id == TypeId::kDouble) return FormatFloat(column.data<double>()[row]);
  const std::string nanos = column.Nanos(row) == 0 ? "" : ':' + std::to_string(column.Nanos(row));
  return FormatScaled(IntegerAt(column, row), type.scale) + nanos;
}

std::string FormatFields(const Type& type, std::span<const Column> columns, uint32_t row) {
  MILLRACE_CHECK(columns.size() == type.children.size(), "a row does not have its type's arity");
  std::string text;
  for (size_t i = 0; i < columns.size(); ++i) {
    text.append(i == 0 ? "" : ", ").append(FormatValue(type.children[i], columns[i], row));
  }
  return text;
}

}  // namespace

Batch ParseRows(const Type& row_type, const std::vector<std::string>& rows, Arena& arena) {
  const auto size = static_cast<uint32_t>(rows.size());
  const Type bigint = Type::Of(TypeId::kBigInt);
  Column fields = AllNull(row_type, size, arena);
  auto* timestamps = new (arena.Allocate<Column>(1)) Column(AllNull(bigint, size, arena));
  auto* kinds = arena.Allocate<RowKind>(size);
  Batch batch = Batch::Of(fields.children(), size);
  for (uint32_t row = 0; row < size; ++row) {
    RowParser parser(rows[row], row, arena);
    kinds[row] = parser.Kind();
    if (kinds[row] != RowKind::kInsert) batch.kinds = kinds;
    parser.Fields(row_type, fields);
    if (parser.Take("@")) {
      parser.Value(bigint, *timestamps);
      batch.timestamps = timestamps;
    }
  }
  DropUnusedNulls(fields, size);
  return batch;
}

std::vector<std::string> FormatRows(const Type& row_type, const Batch& batch) {
  std::vector<std::string> rows;
  for (uint32_t row = 0; row < batch.size; ++row) {
    std::string& text = rows.emplace_back(kKinds[static_cast<size_t>(batch.kind(row))]);
    text.append(" ").append(FormatFields(row_type, batch.fields(), row));
    if (batch.timestamps != nullptr && !batch.timestamps->IsNull(row)) {
      text.append(" @").append(std::to_string(batch.timestamps->data<int64_t>()[row]));
    }
  }
  return rows;
}

}  // namespace millrace
