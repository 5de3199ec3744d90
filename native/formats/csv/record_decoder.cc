#include "formats/csv/record_decoder.h"

#include <optional>

#include "core/errors.h"
#include "formats/csv/values.h"
#include "functions/ascii.h"
#include "functions/text/byte_search.h"

namespace millrace::csv {
namespace {

// The parts of an ARRAY's or a ROW's field. A blank one has none, and NULL cannot be told from a
// first part that is NULL.
class Elements {
 public:
  Elements(std::string_view text, std::string_view delimiter)
      : rest_(text),
        delimiter_(delimiter),
        ended_(WithoutOuterBlanks(text).empty() && FindText(text, delimiter) == text.npos) {}

  bool ended() const { return ended_; }

  std::string_view Next() {
    const std::string_view element = rest_.substr(0, FindText(rest_, delimiter_));
    ended_ = element.size() == rest_.size();
    if (!ended_) rest_.remove_prefix(element.size() + delimiter_.size());
    return element;
  }

 private:
  std::string_view rest_;
  std::string_view delimiter_;
  bool ended_;
};

}  // namespace

RecordDecoder::RecordDecoder(const CodecSpec& spec, DecodedRows& rows)
    : dialect_(spec),
      ignores_errors_(spec.settings["ignoreErrors"].AsBool()),
      positions_(spec.settings["positions"].AsInts()),
      rows_(rows),
      scanner_(dialect_, spec.settings["columns"].AsInt(), spec.settings["comments"].AsBool(),
               rows.arena()) {
  MILLRACE_CHECK(positions_.size() == spec.row_type.children.size(), "a column has no position");
  if (spec.settings["columns"].AsInt() == 0) throw CodecRefusal("the records have no columns");
}

inline bool RecordDecoder::DecodeScalar(std::string_view text, ColumnBuilder& column,
                                        uint32_t row) {
  if (IsNullLiteral(text)) return true;
  if (column.type().is_text()) {
    column.Set(row, text);
    return true;
  }
  const Conversion result = ConvertScalar(text, column, row, rows_.arena());
  return result == Conversion::kDone || (result == Conversion::kNullIfLenient && ignores_errors_);
}

bool RecordDecoder::DecodeArray(std::string_view text, ColumnBuilder& column, uint32_t row) {
  ColumnBuilder& part = column.parts()[0];
  // Flink's array would hold digits that a binary one drops.
  const bool drops_nanos = part.type().is_timestamp() && !part.type().stores_nanos();
  uint32_t size = 0;
  for (Elements elements(text, dialect_.element_delimiter); !elements.ended(); ++size) {
    if (size == ColumnBuilder::kMaxElements) {
      column.ClearParts(size);
      return false;
    }
    if (!DecodeScalar(elements.Next(), part, size) ||
        (drops_nanos && !part.IsNull(size) && part.NanosAt(size) != 0)) {
      column.ClearParts(size + 1);
      return false;
    }
  }
  column.SetArray(row, size, rows_.arena());
  return true;
}

bool RecordDecoder::DecodeRow(std::string_view text, ColumnBuilder& column, uint32_t row) {
  Elements elements(text, dialect_.element_delimiter);
  if (elements.ended()) return true;
  column.SetPresent(row);
  for (ColumnBuilder& field : column.parts()) {
    if (elements.ended()) return ignores_errors_;
    if (!DecodeScalar(elements.Next(), field, row)) return false;
  }
  return true;
}

bool RecordDecoder::Decode(const Scanner::Record& record) {
  // Flink counts the columns that are read, wherever they are.
  if (record.form != Scanner::Form::kSound ||
      (record.fields.size() < positions_.size() && !ignores_errors_)) {
    return false;
  }
  const std::optional<uint32_t> row = rows_.Add();
  if (!row) return false;
  const std::span<ColumnBuilder> columns = rows_.root().parts();
  for (size_t i = 0; i < columns.size(); ++i) {
    ColumnBuilder& column = columns[i];
    const auto position = static_cast<size_t>(positions_[i]);
    if (position >= record.fields.size() || (ignores_errors_ && !column.is_demanded())) continue;
    const std::string_view text = record.fields[position];
    const TypeId id = column.type().id;
    if (!(id == TypeId::kArray ? DecodeArray(text, column, *row)
          : id == TypeId::kRow ? DecodeRow(text, column, *row)
                               : DecodeScalar(text, column, *row))) {
      return false;
    }
  }
  return true;
}

}  // namespace millrace::csv
