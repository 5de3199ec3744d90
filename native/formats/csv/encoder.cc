#include "formats/csv/encoder.h"

#include <simdjson.h>

#include <algorithm>
#include <string>

#include "core/array_elements.h"
#include "core/datum.h"
#include "core/unicode.h"
#include "formats/csv/dialect.h"
#include "formats/datum_at.h"
#include "formats/json/numbers.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/text.h"
#include "functions/text/radix_encodings.h"
#include "functions/text_buffer.h"
#include "functions/time/calendar.h"
#include "functions/time/time_text.h"

namespace millrace::csv {
namespace {

constexpr size_t kMaxScalarBytes = 64;
// Jackson quotes a text of more UTF-16 units without looking at them.
constexpr size_t kLongestUnquoted = 24;
constexpr std::string_view kTimestampCharacters = "0123456789-:. Z";

// Writes a field that Jackson gets as a String.
class Quoter {
 public:
  Quoter(const Dialect& dialect, bool for_files)
      : quote_(dialect.quote),
        escape_(dialect.escape.code() == 0 ? Mark(-1) : dialect.escape),
        before_quote_(quote_.code() == 0 ? Mark('\\') : quote_),
        highest_unsafe_(
            std::max({dialect.delimiter.code(), quote_.code(), for_files ? U'\n' : U'\0'})),
        other_unsafe_(escape_.exists() ? escape_.code() : U'\\'),
        always_encloses_timestamps_(quote_.exists() && NeedsQuotes(" ") &&
                                    !MayHold(kTimestampCharacters, quote_) &&
                                    !MayHold(kTimestampCharacters, escape_)) {}

  // Whether any timestamp gets quotes, and nothing in it is escaped.
  bool always_encloses_timestamps() const { return always_encloses_timestamps_; }

  // Returns false for invalid UTF-8.
  bool Append(std::string_view text, ByteBuffer& out) const {
    const bool ascii = IsAscii(text);
    if (!ascii && !simdjson::validate_utf8(text)) return false;
    if (quote_.exists() && ((ascii && text.size() > kLongestUnquoted) || NeedsQuotes(text))) {
      AppendQuoted(text, out);
    } else {
      out.Commit(PutText(text, out.Reserve(text.size())));
    }
    return true;
  }

 private:
  static bool MayHold(std::string_view text, const Mark& mark) {
    return mark.exists() && text.find(mark.first_byte()) != text.npos;
  }

  bool NeedsQuotes(std::string_view text) const {
    size_t units = 0;
    for (size_t offset = 0; offset < text.size(); ++units) {
      char32_t unit = NextCodePoint(text, offset);
      if (unit > 0xFFFF) {
        unit = HighSurrogate(unit);
        ++units;
      }
      if (unit <= highest_unsafe_ || unit == other_unsafe_ || units >= kLongestUnquoted)
        return true;
    }
    return false;
  }

  void AppendQuoted(std::string_view text, ByteBuffer& out) const {
    const bool plain = !MayHold(text, quote_) && !MayHold(text, escape_);
    char* to = out.Reserve((plain ? 1 : 2) * text.size() + 2 * quote_.size());
    to = PutText(quote_.text(), to);
    if (plain) {
      to = PutText(text, to);
    } else {
      for (; !text.empty(); text.remove_prefix(1)) {
        if (text.starts_with(quote_.text())) {
          to = PutText(before_quote_.text(), to);
        } else if (escape_.exists() && text.starts_with(escape_.text())) {
          to = PutText(escape_.text(), to);
        }
        *to++ = text.front();
      }
    }
    out.Commit(PutText(quote_.text(), to));
  }

  const Mark quote_;
  const Mark escape_;
  const Mark before_quote_;
  // Jackson quotes a text that has the first or any lower unit, or the second.
  const char32_t highest_unsafe_;
  const char32_t other_unsafe_;
  const bool always_encloses_timestamps_;
};

class RecordEncoder final : public Encoder {
 public:
  explicit RecordEncoder(const CodecSpec& spec)
      : dialect_(spec),
        quoter_(dialect_, spec.settings["forFiles"].AsBool()),
        null_text_(dialect_.null_literal.value_or("")),
        plain_decimals_(spec.settings["plainDecimals"].AsBool()),
        decimals_as_text_(!spec.settings["decimalsAsText"].is_null()),
        spec_(spec) {
    if (spec.row_type.children.empty()) throw CodecRefusal("the records have no columns");
  }

  Result Encode(const Batch& batch, uint32_t row, ByteBuffer& out, Arena& scratch) override {
    TextBuffer digits(scratch);
    const Mark& delimiter = dialect_.delimiter;
    for (uint32_t i = 0; i < batch.column_count; ++i) {
      if (i > 0) out.Commit(PutText(delimiter.text(), out.Reserve(delimiter.size())));
      if (!AppendField(spec_.row_type.children[i], batch.columns[i], row, out, digits)) {
        return Result::kUnsure;
      }
    }
    return Result::kMessage;
  }

 private:
  bool AppendField(const Type& type, const Column& column, uint32_t row, ByteBuffer& out,
                   TextBuffer& digits) {
    if (column.IsNull(row)) {
      out.Append(null_text_);
      return true;
    }
    switch (type.id) {
      case TypeId::kInt:
        out.Commit(WriteInteger(column.data<int32_t>()[row], out.Reserve(kMaxScalarBytes)));
        return true;
      case TypeId::kBigInt:
        out.Commit(WriteInteger(column.data<int64_t>()[row], out.Reserve(kMaxScalarBytes)));
        return true;
      case TypeId::kChar:
      case TypeId::kVarchar:
        return quoter_.Append(column.data<std::string_view>()[row], out);
      case TypeId::kTimestamp:
      case TypeId::kTimestampLtz:
        if (quoter_.always_encloses_timestamps()) {
          const std::string_view quote = dialect_.quote.text();
          char* end = PutTimestamp(type, {column.data<int64_t>()[row], column.Nanos(row)},
                                   PutText(quote, out.Reserve(kMaxScalarBytes)));
          if (end != nullptr) out.Commit(PutText(quote, end));
          return end != nullptr;
        }
        break;
      default:
        break;
    }
    // Booleans and numbers are never quoted.
    if (type.id < TypeId::kDecimal || (type.id == TypeId::kDecimal && !decimals_as_text_)) {
      return AppendBare(type, DatumAt(column, row), out, digits);
    }
    field_.Clear();
    return Spell(type, column, row, digits) && quoter_.Append({field_.data(), field_.size()}, out);
  }

  // Fills `field_`.
  bool Spell(const Type& type, const Column& column, uint32_t row, TextBuffer& digits) {
    const auto append = [&](size_t index, const Type& part, const Datum& value) {
      if (index > 0) field_.Append(dialect_.element_delimiter);
      if (decimals_as_text_ && part.id == TypeId::kDecimal && !value.is_null) {
        field_.Commit(
            PutDecimal(part, value, /*plain=*/false, field_.Reserve(kMaxScalarBytes), digits));
        return true;
      }
      // Two invalid texts could make a valid one.
      return (value.is_null || !part.is_text() || IsValidUtf8(value.bytes())) &&
             AppendBare(part, value, field_, digits);
    };
    if (type.id == TypeId::kArray) {
      const ArrayView array(column.data<std::string_view>()[row]);
      const ElementForm form = ElementForm::Of(type.children[0]);
      for (uint32_t i = 0; i < array.size(); ++i) {
        if (!append(i, type.children[0], array.Get(form, i))) return false;
      }
      return true;
    }
    if (type.id == TypeId::kRow) {
      for (size_t i = 0; i < type.children.size(); ++i) {
        const Type& part = type.children[i];
        if (!append(i, part, DatumAt(column.fields[i], row))) return false;
      }
      return true;
    }
    return AppendBare(type, DatumAt(column, row), field_, digits);
  }

  bool AppendBare(const Type& type, const Datum& value, ByteBuffer& out, TextBuffer& digits) const {
    if (value.is_null) {
      out.Append(null_text_);
    } else if (type.is_text()) {
      out.Append(value.bytes());
    } else if (type.is_binary()) {
      out.Commit(PutBase64(value.bytes(), out.Reserve(Base64Size(value.bytes().size()))));
    } else {
      const char* end = PutScalar(type, value, out.Reserve(kMaxScalarBytes), digits);
      if (end == nullptr) return false;
      out.Commit(end);
    }
    return true;
  }

  // Returns nullptr for a value that is left to Flink.
  char* PutScalar(const Type& type, const Datum& value, char* to, TextBuffer& digits) const {
    switch (type.id) {
      case TypeId::kBoolean:
        return PutText(value.as<uint8_t>() != 0 ? "true" : "false", to);
      case TypeId::kTinyInt:
        return WriteInteger(value.as<int8_t>(), to);
      case TypeId::kSmallInt:
        return WriteInteger(value.as<int16_t>(), to);
      case TypeId::kInt:
        return WriteInteger(value.as<int32_t>(), to);
      case TypeId::kBigInt:
        return WriteInteger(value.as<int64_t>(), to);
      case TypeId::kFloat:
        return PrintFloat(value.as<float>(), spec_.jvm, to);
      case TypeId::kDouble:
        return PrintDouble(value.as<double>(), spec_.jvm, to);
      case TypeId::kDecimal:
        return PutDecimal(type, value, plain_decimals_, to, digits);
      case TypeId::kDate:
        return IsOrdinaryDay(value.as<int32_t>()) ? WriteDate(value.as<int32_t>(), to) : nullptr;
      case TypeId::kTime:
        return value.as<uint32_t>() < kMillisPerDay
                   ? json::TrimFraction(to, WriteTime(value.as<int32_t>(), 3, to))
                   : nullptr;
      case TypeId::kTimestamp:
      case TypeId::kTimestampLtz:
        return PutTimestamp(type, {value.as<int64_t>(), static_cast<int32_t>(value.bits[1])}, to);
      default:
        return nullptr;
    }
  }

  char* PutDecimal(const Type& type, const Datum& value, bool plain, char* to,
                   TextBuffer& digits) const {
    const bool wide = type.precision > Type::kMaxCompactDecimalPrecision;
    char* end = WriteDecimal({wide ? value.as<Int128>() : value.as<int64_t>(), type.scale}, to);
    if (plain) return decimals_as_text_ ? json::TrimFraction(to, end) : end;
    digits.Truncate(0);
    json::AppendStrippedDecimal({to, end}, digits);
    return PutText(digits.view(), to);
  }

  static char* PutTimestamp(const Type& type, Timestamp time, char* to) {
    if (!IsOrdinaryTime(time.millis)) return nullptr;
    to = json::TrimFraction(to, WriteTimestamp(time, time.nanos == 0 ? 3 : 9, to));
    return type.id == TypeId::kTimestampLtz ? PutText("Z", to) : to;
  }

  const Dialect dialect_;
  const Quoter quoter_;
  const std::string null_text_;
  const bool plain_decimals_;
  // As in Flink 1.20: they lose their last zeros, may be quoted, and are never plain if nested.
  const bool decimals_as_text_;
  const CodecSpec& spec_;
  ByteBuffer field_;  // Before it is quoted.
};

}  // namespace

std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec) {
  return std::make_unique<RecordEncoder>(spec);
}

}  // namespace millrace::csv
