#include "formats/json/field_decoder.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/java_hash_map.h"
#include "formats/json/numbers.h"
#include "functions/ascii.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/text/base64_reader.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::json {
namespace {

constexpr uint32_t kMaxElements = ColumnBuilder::kMaxElements;

template <typename T>
bool SetIfAny(ColumnBuilder& column, uint32_t row, std::optional<T> value) {
  if (value) column.Set(row, *value);
  return value.has_value();
}

}  // namespace

std::vector<Leaf> LeavesOf(ColumnBuilder& row, size_t count) {
  std::vector<Leaf> leaves;
  leaves.reserve(count);
  for (size_t i = 0; i < count; ++i) leaves.push_back({{row.type().names.at(i)}, &row.parts()[i]});
  return leaves;
}

FieldDecoder::FieldDecoder(ColumnBuilder& column, DecodeContext& context)
    : id_(column.type().id),
      column_(&column),
      context_(context),
      timestamps_(context.options.iso_timestamps, id_ == TypeId::kTimestampLtz) {
  if (id_ == TypeId::kRow) {
    for (const std::string& name : column.type().names) members_.Add(name);
    parts_.reserve(column.parts().size());
    for (ColumnBuilder& field : column.parts()) parts_.emplace_back(field, context);
    if (members_.size() != parts_.size()) throw CodecRefusal("a row's fields lack distinct names");
  } else if (!column.parts().empty()) {
    parts_.emplace_back(column.parts().back(), context);
  }
}

FieldDecoder::FieldDecoder(std::span<const Leaf> leaves, DecodeContext& context)
    : context_(context) {
  std::vector<std::vector<Leaf>> groups;
  for (const Leaf& leaf : leaves) {
    const size_t member = members_.Add(leaf.path.at(0));
    groups.resize(members_.size());
    groups[member].push_back({{leaf.path.begin() + 1, leaf.path.end()}, leaf.column});
  }
  parts_.reserve(groups.size());
  for (const std::vector<Leaf>& group : groups) {
    if (group.size() == 1 && group[0].path.empty()) {
      parts_.emplace_back(*group[0].column, context);
    } else {
      parts_.emplace_back(group, context);
    }
  }
}

template <typename T>
[[gnu::always_inline]] inline const char* FieldDecoder::DecodeInteger(const char* at,
                                                                      uint32_t row) {
  int64_t value = 0;
  const char* end = ScanInteger(at, value);
  if (end == nullptr) [[unlikely]] {
    end = ScanOtherInteger(at, std::numeric_limits<T>::min(), std::numeric_limits<T>::max(), value);
  }
  column_->Set(row, static_cast<T>(value));
  return std::in_range<T>(value) ? end : nullptr;
}

const char* FieldDecoder::ScanOtherInteger(const char* at, int64_t least, int64_t most,
                                           int64_t& value) {
  std::string_view text;
  const char* end = *at == '"' ? context_.scanner.ScanString(at, text) : ScanNumber(at);
  const bool takes_reals = most > std::numeric_limits<int16_t>::max();
  if (end == nullptr || (*at != '"' && !takes_reals)) return nullptr;
  const std::optional<int64_t> integer =
      *at == '"' ? ParseLong(WithoutOuterBlanks(text))
                 : WholePartOf({at, end}, least, most, context_.options);
  value = integer.value_or(0);
  return integer ? end : nullptr;
}

[[gnu::always_inline]] inline const char* FieldDecoder::Decode(const char* at, uint32_t row) {
  if (IsNull(at)) return at + 4;
  switch (id_) {
    case TypeId::kInt:
      return DecodeInteger<int32_t>(at, row);
    case TypeId::kBigInt:
      return DecodeInteger<int64_t>(at, row);
    case TypeId::kChar:
    case TypeId::kVarchar:
      column_->SetPresent(row);
      if (*at != '"') return DecodeOtherText(at, row);
      return context_.scanner.ScanString(at, column_->At<std::string_view>(row));
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      column_->SetPresent(row);
      return timestamps_.Scan(at, column_->At<int64_t>(row), column_->NanosAt(row));
    case TypeId::kRow:
      if (column_ != nullptr) column_->SetPresent(row);
      return DecodeObject(at, row);
    default:
      return DecodeRareType(at, row);
  }
}

const char* FieldDecoder::DecodeValue(const char* at, uint32_t row) { return Decode(at, row); }

const char* FieldDecoder::DecodeOtherText(const char* at, uint32_t row) {
  auto& text = column_->At<std::string_view>(row);
  const bool is_number = *at == '-' || IsAsciiDigit(*at);
  if (column_->is_demanded() &&
      (*at == '{' || *at == '[' || (is_number && context_.options.tree))) {
    return context_.tree_text.Scan(at, text);
  }
  const char* end = context_.scanner.SkipValue(at, 0);
  if (end != nullptr) text = {at, end};
  return end;
}

const char* FieldDecoder::DecodeRareType(const char* at, uint32_t row) {
  switch (id_) {
    case TypeId::kTinyInt:
      return DecodeInteger<int8_t>(at, row);
    case TypeId::kSmallInt:
      return DecodeInteger<int16_t>(at, row);
    case TypeId::kIntervalYearMonth:
      return DecodeInteger<int32_t>(at, row);
    case TypeId::kIntervalDayTime:
      return DecodeInteger<int64_t>(at, row);
    case TypeId::kDate:
      column_->SetPresent(row);
      return ScanDate(at, column_->At<int32_t>(row));
    case TypeId::kTime:
      column_->SetPresent(row);
      return ScanTime(at, context_.options.time_fractions, column_->At<int32_t>(row));
    case TypeId::kArray:
      return DecodeArray(at, row);
    case TypeId::kMap:
    case TypeId::kMultiset:
      return DecodeMap(at, row);
    default:
      return DecodeScalar(at, row);
  }
}

const char* FieldDecoder::DecodeScalar(const char* at, uint32_t row) {
  if (id_ == TypeId::kBoolean && (*at == 't' || *at == 'f')) {
    column_->SetPresent(row);
    return ScanBoolean(at, column_->At<bool>(row));
  }
  std::string_view text;
  const bool quoted = *at == '"';
  const char* end = quoted ? context_.scanner.ScanString(at, text) : ScanNumber(at);
  if (end == nullptr) return nullptr;
  return SetScalar(quoted ? text : std::string_view(at, end), quoted, row) ? end : nullptr;
}

bool FieldDecoder::SetScalar(std::string_view text, bool quoted, uint32_t row) {
  const DecodeOptions& options = context_.options;
  if (options.tree && id_ == TypeId::kDecimal && !quoted && OverflowsTree(text, options))
    return false;
  if (!quoted && !column_->is_demanded() && id_ >= TypeId::kFloat && id_ <= TypeId::kDecimal) {
    return true;
  }
  switch (id_) {
    case TypeId::kBoolean:
      column_->Set(row, SaysTrue(WithoutOuterBlanks(text)));
      return true;
    case TypeId::kFloat:
      return SetIfAny(*column_, row, quoted ? ParseFloat(text) : FloatOf(text, options));
    case TypeId::kDouble:
      return SetIfAny(*column_, row, quoted ? ParseDouble(text) : DoubleOf(text, options));
    case TypeId::kDecimal: {
      const Type& type = column_->type();
      const std::optional<Int128> unscaled =
          ParseBigDecimal(options.tree ? text : WithoutOuterBlanks(text), type.precision,
                          type.scale)
              .value;
      if (unscaled) column_->SetDecimal(row, *unscaled);
      return unscaled || !quoted;  // A number with too many digits is NULL.
    }
    case TypeId::kBinary:
    case TypeId::kVarbinary:
      return quoted && text.size() % 4 == 0 &&
             SetIfAny(*column_, row, ReadBase64(text, context_.scanner.arena()));
    default:
      return false;
  }
}

const char* FieldDecoder::DecodeObject(const char* at, uint32_t row) {
  FieldDecoder* const fields = parts_.data();
  size_t found = 0;
  at = members_.Scan(at, context_.scanner, [&](size_t field, const char* value) {
    ++found;
    return fields[field].Decode(value, row);
  });
  return context_.options.fail_on_missing_field && found < parts_.size() ? nullptr : at;
}

const char* FieldDecoder::DecodeArray(const char* at, uint32_t row) {
  uint32_t size = 0;
  at = context_.scanner.ScanItems<'[', ']'>(at, [&](const char* element) {
    return size == kMaxElements ? nullptr : parts_[0].Decode(element, size++);
  });
  if (at == nullptr) {
    column_->ClearParts(size);
  } else {
    column_->SetArray(row, size, context_.scanner.arena());
  }
  return at;
}

const char* FieldDecoder::DecodeMap(const char* at, uint32_t row) {
  Scanner& scanner = context_.scanner;
  ColumnBuilder& keys = column_->parts()[0];
  uint32_t size = 0;
  at = scanner.ScanItems<'{', '}'>(at, [&](const char* entry) -> const char* {
    std::string_view key;
    entry = size == kMaxElements ? nullptr : scanner.ScanName(entry, key);
    if (entry == nullptr) return nullptr;
    keys.Set(size, key);
    return parts_[0].DecodeValue(scanner.SkipSpace(entry), size++);
  });
  std::optional<Selection> order = Selection();
  if (at != nullptr && column_->is_demanded()) {
    order =
        JavaHashMapOrder({&keys.At<std::string_view>(0), size}, StringDataHash, scanner.arena());
  }
  if (at == nullptr || !order) {
    column_->ClearParts(size);
    return nullptr;
  }
  column_->SetMap(row, size, *order, scanner.arena());
  return at;
}

}  // namespace millrace::json
// NOLINTEND(misc-no-recursion)
