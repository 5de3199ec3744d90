#include "formats/csv/encoder.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "core/errors.h"
#include "core/unaligned.h"
#include "functions/text/text.h"
#include "functions/time/calendar.h"

namespace millrace::csv {
namespace {

constexpr size_t kMaxTextBytes = size_t{256} << 20;
constexpr size_t kMaxScalarBytes = 64;
// Jackson quotes a text of more UTF-16 units without looking at them.
constexpr size_t kLongestUnquoted = 24;

char* Append(char* to, std::string_view text) {
  CopyBytes(to, text.data(), text.size());
  return to + text.size();
}

char* AppendInteger(char* to, int64_t value) {
  return std::to_chars(to, to + kMaxScalarBytes, value).ptr;
}

char* AppendTwoDigits(char* to, uint32_t value) {
  to[0] = static_cast<char>('0' + value / 10);
  to[1] = static_cast<char>('0' + value % 10);
  return to + 2;
}

char* AppendDate(char* to, int64_t days) {
  const CivilDate date = DateOf(days);
  to = AppendTwoDigits(AppendTwoDigits(to, date.year / 100), date.year % 100);
  to = AppendTwoDigits(Append(to, "-"), date.month);
  return AppendTwoDigits(Append(to, "-"), date.day);
}

// The fraction has no trailing zeros.
char* AppendTime(char* to, uint32_t millis, uint32_t nanos) {
  to = AppendTwoDigits(to, millis / 3'600'000);
  to = AppendTwoDigits(Append(to, ":"), millis / 60'000 % 60);
  to = AppendTwoDigits(Append(to, ":"), millis / 1000 % 60);
  uint32_t fraction = millis % 1000 * 1'000'000 + nanos;
  if (fraction != 0) *to++ = '.';
  for (; fraction != 0; fraction = fraction % 100'000'000 * 10) {
    *to++ = static_cast<char>('0' + fraction / 100'000'000);
  }
  return to;
}

// BigDecimal.toString after stripTrailingZeros.
char* AppendDecimal(char* to, Int128 unscaled, int scale) {
  if (unscaled == 0) return Append(to, "0");
  if (unscaled < 0) *to++ = '-';
  std::array<char, kMaxScalarBytes> buffer{};
  char* first = buffer.end();
  for (Int128 rest = unscaled < 0 ? -unscaled : unscaled; rest != 0; rest /= 10) {
    *--first = static_cast<char>('0' + rest % 10);
  }
  std::string_view digits(first, buffer.end());
  for (; digits.back() == '0'; --scale) digits.remove_suffix(1);

  const int exponent = static_cast<int>(digits.size()) - 1 - scale;
  const bool scientific = scale < 0 || exponent < -6;
  if (!scientific && exponent < 0) {
    return Append(std::fill_n(Append(to, "0."), -exponent - 1, '0'), digits);
  }
  const size_t whole = scientific ? 1 : exponent + 1;
  to = Append(to, digits.substr(0, whole));
  if (whole < digits.size()) to = Append(Append(to, "."), digits.substr(whole));
  return scientific ? AppendInteger(Append(to, exponent < 0 ? "E" : "E+"), exponent) : to;
}

class FieldWriter {
 public:
  explicit FieldWriter(const EncodeOptions& options)
      : options_(options),
        highest_unsafe_(std::max({options.delimiter, options.quote.value_or(0), '\n'})) {}

  // Returns the end of what it wrote, or nullptr for a value that is left to Flink.
  char* Write(char* to, const Type& type, const Column& column, uint32_t row) const {
    if (column.IsNull(row)) return Append(to, options_.null_literal);
    switch (type.id) {
      case TypeId::kBoolean:
        return Append(to, column.data<uint8_t>()[row] != 0 ? "true" : "false");
      case TypeId::kTinyInt:
        return AppendInteger(to, column.data<int8_t>()[row]);
      case TypeId::kSmallInt:
        return AppendInteger(to, column.data<int16_t>()[row]);
      case TypeId::kInt:
        return AppendInteger(to, column.data<int32_t>()[row]);
      case TypeId::kBigInt:
        return AppendInteger(to, column.data<int64_t>()[row]);
      case TypeId::kDecimal:
        return AppendDecimal(to,
                             column.layout == Layout::kBits128 ? column.data<Int128>()[row]
                                                               : column.data<int64_t>()[row],
                             type.scale);
      case TypeId::kChar:
      case TypeId::kVarchar:
        return WriteText(to, column.data<std::string_view>()[row]);
      default:
        std::array<char, kMaxScalarBytes> text;  // NOLINT(*-member-init)
        char* end = AppendTemporal(text.data(), type.id, column, row);
        return end == nullptr ? nullptr : WriteText(to, {text.data(), end});
    }
  }

 private:
  static char* AppendTemporal(char* to, TypeId id, const Column& column, uint32_t row) {
    if (id == TypeId::kTime) {
      const auto millis = column.data<uint32_t>()[row];
      return millis < kMillisPerDay ? AppendTime(to, millis, 0) : nullptr;
    }
    const int64_t millis = id == TypeId::kDate ? column.data<int32_t>()[row] * kMillisPerDay
                                               : column.data<int64_t>()[row];
    if (!IsOrdinaryTime(millis)) return nullptr;
    const int64_t of_day = FloorMod(millis, kMillisPerDay);
    to = AppendDate(to, (millis - of_day) / kMillisPerDay);
    if (id == TypeId::kDate) return to;
    to = AppendTime(Append(to, " "), of_day, column.Nanos(row));
    return id == TypeId::kTimestampLtz ? Append(to, "Z") : to;
  }

  bool NeedsQuotes(std::string_view text) const {
    if (text.size() > kLongestUnquoted && IsAscii(text.substr(0, kLongestUnquoted))) return true;
    size_t units = 0;
    for (const unsigned char byte : text) {
      units += byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80;
      if (byte <= highest_unsafe_ || units > kLongestUnquoted) return true;
    }
    return false;
  }

  char* WriteText(char* to, std::string_view text) const {
    if (!options_.quote || !NeedsQuotes(text)) return Append(to, text);
    const char quote = *options_.quote;
    *to++ = quote;
    for (size_t cut = text.find(quote); cut != text.npos; cut = text.find(quote)) {
      to = Append(to, text.substr(0, cut + 1));
      *to++ = quote;
      text.remove_prefix(cut + 1);
    }
    to = Append(to, text);
    *to++ = quote;
    return to;
  }

  const EncodeOptions& options_;
  const unsigned char highest_unsafe_;  // Jackson quotes a text that has this or a lower character.
};

size_t SizeBound(std::span<const Column> columns, Selection rows, const EncodeOptions& options) {
  size_t size = rows.size() * columns.size() * (kMaxScalarBytes + options.null_literal.size());
  for (const Column& column : columns) {
    if (column.layout != Layout::kBytes) continue;
    for (const uint32_t row : rows) {
      if (!column.IsNull(row)) size += 2 * column.data<std::string_view>()[row].size();
    }
  }
  return size;
}

}  // namespace

std::optional<std::string> Refusal(const Type& row_type) {
  if (row_type.children.empty()) return "the files have no columns";
  for (const Type& type : row_type.children) {
    const bool integer = type.id >= TypeId::kTinyInt && type.id <= TypeId::kBigInt;
    const bool temporal = type.id >= TypeId::kDate && type.id <= TypeId::kTimestampLtz;
    if (!integer && !temporal && !type.is_text() && type.id != TypeId::kBoolean &&
        type.id != TypeId::kDecimal) {
      return "there is no native CSV encoder for " + type.ToString();
    }
  }
  return std::nullopt;
}

std::optional<Lines> Encode(const Type& row_type, std::span<const Column> columns, Selection rows,
                            const EncodeOptions& options, Arena& arena) {
  MILLRACE_CHECK(std::ranges::equal(columns, row_type.children, {}, &Column::layout, &Type::layout),
                 "a batch does not have the sink's type");
  const size_t bound = SizeBound(columns, rows, options);
  if (bound > kMaxTextBytes) return std::nullopt;
  char* const text = arena.Allocate<char>(bound + kMaxScalarBytes);
  auto* ends = arena.Allocate<uint32_t>(rows.size());
  const FieldWriter writer(options);
  char* to = text;
  for (size_t line = 0; line < rows.size(); ++line) {
    for (size_t field = 0; field < columns.size(); ++field) {
      to = writer.Write(to, row_type.children[field], columns[field], rows[line]);
      if (to == nullptr) return std::nullopt;
      *to++ = options.delimiter;
    }
    to[-1] = '\n';
    ends[line] = static_cast<uint32_t>(to - text);
  }
  const Lines lines{.text = {text, to}, .ends = {ends, rows.size()}};
  return simdjson::validate_utf8(lines.text) ? std::optional(lines) : std::nullopt;
}

}  // namespace millrace::csv
