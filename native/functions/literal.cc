#include "functions/literal.h"

#include <optional>

#include "functions/number/number_text.h"
#include "functions/parse_number.h"
#include "functions/text/base64_reader.h"
#include "functions/time/calendar.h"

namespace millrace {
namespace {

// Whether `text` has a digit wherever `shape` has a 0, and is like it elsewhere.
bool HasShape(std::string_view text, std::string_view shape) {
  if (text.size() != shape.size()) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (shape[i] == '0' ? text[i] < '0' || text[i] > '9' : text[i] != shape[i]) return false;
  }
  return true;
}

int Digits(std::string_view text, size_t first, size_t count) {
  return ParseNumber<int>(text.substr(first, count)).value_or(0);
}

std::optional<int32_t> ParseDate(std::string_view text) {
  if (!HasShape(text, "0000-00-00")) return std::nullopt;
  return DaysOf({Digits(text, 0, 4), Digits(text, 5, 2), Digits(text, 8, 2)});
}

std::optional<Timestamp> ParseTime(std::string_view text) {
  constexpr std::string_view kShape = "00:00:00.000000000";
  if (text.size() < 8 || !HasShape(text, kShape.substr(0, text.size()))) return std::nullopt;
  const std::string full = std::string(text).append(kShape.substr(text.size()));
  return Timestamp{Digits(full, 0, 2) * kMillisPerHour + Digits(full, 3, 2) * kMillisPerMinute +
                       Digits(full, 6, 2) * kMillisPerSecond + Digits(full, 9, 3),
                   Digits(full, 12, 6)};
}

template <typename T, typename Parsed>
bool Assign(T& target, const std::optional<Parsed>& parsed) {
  if (parsed) target = *parsed;
  return parsed.has_value();
}

}  // namespace

std::unique_ptr<Literal> Literal::Parse(const Json& value, const Type& type) {
  auto literal = std::make_unique<Literal>();
  literal->is_null_ = value.is_null();
  return value.is_null() || literal->Read(value, type) ? std::move(literal) : nullptr;
}

bool Literal::Read(const Json& value, const Type& type) {
  if (value.kind() == Json::Kind::kBool) {
    integer_ = value.AsBool() ? 1 : 0;
    return type.id == TypeId::kBoolean;
  }
  if (value.kind() == Json::Kind::kInt) {
    integer_ = value.AsInt64();
    return type.id >= TypeId::kTinyInt && type.id <= TypeId::kBigInt;
  }
  if (value.kind() != Json::Kind::kString) return false;
  const std::string_view text = value.AsString();
  switch (type.id) {
    case TypeId::kNull:
    case TypeId::kChar:
    case TypeId::kVarchar:
      text_ = text;
      return true;
    case TypeId::kBinary:
    case TypeId::kVarbinary: {
      Arena arena;
      return Assign(text_, ReadBase64(text, arena));
    }
    case TypeId::kFloat:
      return Assign(real_, ParseNumber<float>(text));
    case TypeId::kDouble:
      return Assign(real_, ParseNumber<double>(text));
    case TypeId::kDecimal:
      return Assign(integer_, ParseBigDecimal(text, type.precision, type.scale).value);
    case TypeId::kIntervalYearMonth:
      return Assign(integer_, ParseNumber<int32_t>(text));
    case TypeId::kIntervalDayTime:
      return Assign(integer_, ParseNumber<int64_t>(text));
    case TypeId::kDate:
      return Assign(integer_, ParseDate(text));
    case TypeId::kTime: {
      const auto time = ParseTime(text);
      if (time) integer_ = time->millis;
      return time.has_value();
    }
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz: {
      const size_t space = text.find(' ');
      const auto days = ParseDate(text.substr(0, space));
      const auto time = ParseTime(text.substr(space + 1));
      if (!days || !time) return false;
      integer_ = *days * kMillisPerDay + time->millis;
      nanos_ = time->nanos;
      return true;
    }
    default:
      return false;
  }
}

Vector Literal::ToVector(const Type& type, Arena& arena) const {
  if (is_null_) return Vector::Scalar(Column::Absent(type, arena));
  Column column = Column::Allocate(type, 1, arena);
  if (column.layout == Layout::kBytes) {
    *column.data<std::string_view>() = text_;
    column.java_objects = type.is_text();
  } else if (type.id == TypeId::kFloat) {
    *column.data<float>() = static_cast<float>(real_);
  } else if (type.id == TypeId::kDouble) {
    *column.data<double>() = real_;
  } else {
    CopyBytes(column.values, &integer_, ValueWidth(column.layout));
  }
  if (nanos_ != 0) {
    column.nanos = arena.Allocate<int32_t>(1);
    *column.nanos = nanos_;
  }
  return Vector::Scalar(column);
}

}  // namespace millrace
