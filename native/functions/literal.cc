#include "functions/literal.h"

#include <optional>

#include "functions/number/decimal.h"
#include "functions/parse_number.h"
#include "functions/time/calendar.h"

namespace millrace {
namespace {

// Reads what BigDecimal.toString writes.
std::optional<Int128> ParseDecimal(std::string_view text, int precision, int scale) {
  Decimal value{0, 0};
  if (const size_t mark = text.find('E'); mark != text.npos) {
    const std::string_view digits = text.substr(mark + 1);
    const auto exponent = ParseNumber<int16_t>(digits.substr(digits.starts_with('+') ? 1 : 0));
    if (!exponent) return std::nullopt;
    value.scale = -*exponent;
    text = text.substr(0, mark);
  }
  const bool negative = text.starts_with('-');
  bool in_fraction = false;
  for (const char c : text.substr(negative ? 1 : 0)) {
    if (c == '.') {
      in_fraction = true;
      continue;
    }
    if (c < '0' || c > '9' || !FitsPrecision(value.unscaled, kMaxDecimalPrecision - 1)) {
      return std::nullopt;
    }
    value.unscaled = value.unscaled * 10 + (negative ? '0' - c : c - '0');
    value.scale += in_fraction ? 1 : 0;
  }
  return RescaleDecimal(value, precision, scale);
}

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

std::optional<std::string> ParseBase64(std::string_view text) {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  size_t bits = 0;
  int bit_count = 0;
  for (const char c : text.substr(0, text.find('='))) {
    const size_t digit = kAlphabet.find(c);
    if (digit == kAlphabet.npos) return std::nullopt;
    bits = bits << 6 | digit;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      bytes += static_cast<char>(bits >> bit_count);
    }
  }
  return bytes;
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
    case TypeId::kVarbinary:
      return Assign(text_, ParseBase64(text));
    case TypeId::kFloat:
      return Assign(real_, ParseNumber<float>(text));
    case TypeId::kDouble:
      return Assign(real_, ParseNumber<double>(text));
    case TypeId::kDecimal:
      return Assign(integer_, ParseDecimal(text, type.precision, type.scale));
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
