#include "formats/csv/values.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "formats/json/numbers.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/text.h"
#include "functions/text/base64_reader.h"
#include "functions/time/calendar.h"
#include "functions/time/digits.h"
#include "functions/time/time_text.h"

namespace millrace::csv {
namespace {

// Java takes the digits of other scripts too.
Conversion NotANumber(std::string_view text) {
  return IsAscii(text) ? Conversion::kNullIfLenient : Conversion::kUnsure;
}

template <typename T>
Conversion ConvertInteger(std::string_view text, ColumnBuilder& column, uint32_t row) {
  int64_t value = 0;
  if (json::ScanInteger(text.data(), value) != text.data() + text.size()) [[unlikely]] {
    const std::optional<int64_t> padded = json::ParseLong(WithoutOuterBlanks(text));
    if (!padded) return NotANumber(text);
    value = *padded;
  }
  if (!std::in_range<T>(value)) return Conversion::kNullIfLenient;
  column.Set(row, static_cast<T>(value));
  return Conversion::kDone;
}

template <typename T>
Conversion SetIfAny(std::optional<T> value, Conversion otherwise, ColumnBuilder& column,
                    uint32_t row) {
  if (!value) return otherwise;
  column.Set(row, *value);
  return Conversion::kDone;
}

Conversion ConvertDecimal(std::string_view text, ColumnBuilder& column, uint32_t row) {
  const Partial<Int128> value = ParseBigDecimal(text, column.type().precision, column.type().scale);
  if (!value.value) return value.deferred ? Conversion::kUnsure : Conversion::kNullIfLenient;
  column.SetDecimal(row, *value.value);
  return Conversion::kDone;
}

// java.sql.Date goes by way of an instant in the JVM's zone, and these days were skipped somewhere.
bool MayBeSkipped(int32_t days) {
  static constexpr std::array kDays = {DaysOf({1993, 8, 20}), DaysOf({1993, 8, 21}),
                                       DaysOf({1994, 12, 31}), DaysOf({1995, 1, 1}),
                                       DaysOf({2011, 12, 30})};
  return (days >= DaysOf({1582, 10, 5}) && days <= DaysOf({1582, 10, 14})) ||
         std::ranges::find(kDays, days) != kDays.end();
}

// yyyy-[m]m-[d]d
Conversion ConvertDate(std::string_view text, ColumnBuilder& column, uint32_t row) {
  if (text.size() < 8 || text.size() > 10 || text[4] != '-') return NotANumber(text);
  const size_t dash = text[6] == '-' ? 6 : 7;
  if (text[dash] != '-' || text.size() > dash + 3 ||
      static_cast<size_t>(std::ranges::count_if(text, IsAsciiDigit)) != text.size() - 2) {
    return Conversion::kUnsure;
  }
  const std::optional<int32_t> days = ParseSqlDate(text).value;
  if (!days || !IsOrdinaryDay(*days) || MayBeSkipped(*days)) return Conversion::kUnsure;
  column.Set(row, *days);
  return Conversion::kDone;
}

// Nothing, or a point and one to nine digits.
bool IsFraction(std::string_view text) {
  return text.empty() || (text.size() >= 2 && text.size() <= 10 && text[0] == '.' &&
                          std::all_of(text.begin() + 1, text.end(), IsAsciiDigit));
}

// HH:mm[:ss[.f]]
Conversion ConvertTime(std::string_view text, ColumnBuilder& column, uint32_t row) {
  if (text.size() < 5 || text[2] != ':') return Conversion::kNullIfLenient;
  if (text.size() > 5 && (text.size() < 8 || text[5] != ':' || !IsFraction(text.substr(8)))) {
    return Conversion::kUnsure;
  }
  const int hour = ReadTwoDigits(text.data());
  const int minute = ReadTwoDigits(&text[3]);
  const int second = text.size() > 5 ? ReadTwoDigits(&text[6]) : 0;
  if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
    return Conversion::kNullIfLenient;
  }
  int32_t millis = ((hour * 60 + minute) * 60 + second) * 1000;
  for (int i = 0; i < 3 && i < column.type().precision && 9U + i < text.size(); ++i) {
    millis += (text[9 + i] - '0') * static_cast<int32_t>(TenToThe(2 - i));
  }
  column.Set(row, millis);
  return Conversion::kDone;
}

// yyyy-MM-dd HH:mm:ss[.f], which CAST reads alike. Flink keeps all digits, at any precision.
Conversion ConvertTimestamp(std::string_view text, ColumnBuilder& column, uint32_t row) {
  text = WithoutOuterBlanks(text);
  if (column.type().id == TypeId::kTimestampLtz) {
    if (!text.ends_with('Z')) return Conversion::kNullIfLenient;
    text.remove_suffix(1);
  }
  if (text.size() < 19) return Conversion::kNullIfLenient;
  if (text[0] == '+' || text[0] == '-') return Conversion::kUnsure;
  if (text[4] != '-' || text[7] != '-' || text[10] != ' ' || text[13] != ':' || text[16] != ':' ||
      ReadTwoDigits(&text[17]) < 0 || (text.size() > 19 && text[19] != '.')) {
    return Conversion::kNullIfLenient;
  }
  const std::optional<Timestamp> time = ParseSqlTimestamp(text, 9);
  if (!time || text.size() == 20) return Conversion::kUnsure;
  column.SetTimestamp(row, time->millis, time->nanos);
  return Conversion::kDone;
}

// Jackson insists on the padding.
Conversion ConvertBinary(std::string_view text, ColumnBuilder& column, uint32_t row, Arena& arena) {
  text = WithoutOuterBlanks(text);
  if (text.size() % 4 != 0) return Conversion::kUnsure;
  return SetIfAny(ReadBase64(text, arena), Conversion::kUnsure, column, row);
}

}  // namespace

Conversion ConvertScalar(std::string_view text, ColumnBuilder& column, uint32_t row, Arena& arena) {
  switch (column.type().id) {
    case TypeId::kNull:
      return Conversion::kDone;
    case TypeId::kBoolean:
      column.Set<uint8_t>(row, json::SaysTrue(WithoutOuterBlanks(text)) ? 1 : 0);
      return Conversion::kDone;
    case TypeId::kTinyInt:
      return ConvertInteger<int8_t>(text, column, row);
    case TypeId::kSmallInt:
      return ConvertInteger<int16_t>(text, column, row);
    case TypeId::kInt:
      return ConvertInteger<int32_t>(text, column, row);
    case TypeId::kBigInt:
      return ConvertInteger<int64_t>(text, column, row);
    case TypeId::kFloat:
      return SetIfAny(ParseFloat(text), Conversion::kNullIfLenient, column, row);
    case TypeId::kDouble:
      return SetIfAny(ParseDouble(text), Conversion::kNullIfLenient, column, row);
    case TypeId::kDecimal:
      return ConvertDecimal(text, column, row);
    case TypeId::kBinary:
    case TypeId::kVarbinary:
      return ConvertBinary(text, column, row, arena);
    case TypeId::kDate:
      return ConvertDate(text, column, row);
    case TypeId::kTime:
      return ConvertTime(text, column, row);
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      return ConvertTimestamp(text, column, row);
    default:
      return Conversion::kUnsure;
  }
}

}  // namespace millrace::csv
