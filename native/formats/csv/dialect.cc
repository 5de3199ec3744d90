#include "formats/csv/dialect.h"

#include <algorithm>
#include <array>

#include "core/unicode.h"
#include "functions/text.h"

namespace millrace::csv {
namespace {

bool IsScalar(const Type& type) { return type.id <= TypeId::kTimestampLtz; }

bool FitsField(const Type& type) {
  return IsScalar(type) || ((type.id == TypeId::kArray || type.id == TypeId::kRow) &&
                            std::ranges::all_of(type.children, IsScalar));
}

}  // namespace

Mark::Mark(int unit) {
  if (unit < 0) return;
  if (unit == '\n' || unit == '\r' || IsSurrogate(unit)) {
    throw CodecRefusal("a delimiter, quote or escape character is a line break or a surrogate");
  }
  code_ = static_cast<char32_t>(unit);
  std::array<char, 4> text{};
  size_ = static_cast<uint32_t>(PutCodePoint(code_, text.data()) - text.data());
  bytes_ = Load<uint32_t>(text.data());
  mask_ = static_cast<uint32_t>((uint64_t{1} << 8 * size_) - 1);
}

Dialect::Dialect(const CodecSpec& spec)
    : delimiter(spec.settings["delimiter"].AsInt()),
      quote(spec.settings["quote"].AsInt()),
      escape(spec.settings["escape"].AsInt()),
      element_delimiter(spec.settings["elementDelimiter"].AsString()) {
  if (const Json& literal = spec.settings["nullLiteral"]; !literal.is_null()) {
    null_literal = literal.AsString();
  }
  if (element_delimiter.empty()) throw CodecRefusal("the array element delimiter is empty");
  for (const Type& type : spec.row_type.children) {
    if (!FitsField(type)) throw CodecRefusal("there is no native CSV codec for " + type.ToString());
  }
}

}  // namespace millrace::csv
