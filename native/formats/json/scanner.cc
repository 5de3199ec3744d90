#include "formats/json/scanner.h"

#include <simdjson.h>

namespace millrace::json {
namespace {

static_assert(kScanPadding >= simdjson::SIMDJSON_PADDING && kScanPadding >= kTokenPadding);

}  // namespace

const char* ScanNumber(const char* at) {
  const char* start = at;
  if (*at == '-') ++at;
  at = *at == '0' ? at + 1 : ScanDigits(at);
  if (at != nullptr && *at == '.') at = ScanDigits(at + 1);
  if (at != nullptr && (*at == 'e' || *at == 'E')) {
    const char* exponent = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
    at = ScanDigits(exponent);
    if (at != nullptr && at - exponent > 3) return nullptr;
  }
  return at != nullptr && static_cast<size_t>(at - start) <= kMaxNumberBytes ? at : nullptr;
}

struct Scanner::Unescaper {
  simdjson::dom::parser parser{kMaxTextBytes};
};

Scanner::Scanner(Arena& arena) : unescaper_(std::make_unique<Unescaper>()), arena_(arena) {}
Scanner::~Scanner() = default;

const char* Scanner::ScanSpecialString(const char* open, const char* special,
                                       std::string_view& value) {
  bool escaped = false;
  const char* close = special;
  while (*close != '"') {
    if (*close == '\\') {
      escaped = true;
      ++close;
    }
    if (static_cast<unsigned char>(*close) < ' ') return nullptr;
    ++close;
    while (static_cast<signed char>(*close) < 0) ++close;
    close = FindSpecialByte(close);
  }
  const auto size = static_cast<size_t>(close - open - 1);
  if (!escaped) {
    value = {open + 1, size};
    return simdjson::validate_utf8(value) ? close + 1 : nullptr;
  }
  if (unescaper_->parser.parse(open, size + 2, /*realloc_if_needed=*/false).get(value)) {
    return nullptr;
  }
  value = arena_.Copy(value);
  return close + 1;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by kMaxNesting.
const char* Scanner::SkipValue(const char* at, int nesting) {
  if (nesting > kMaxNesting) return nullptr;
  std::string_view text;
  bool truth = false;
  switch (*at) {
    case '"':
      return ScanString(at, text);
    case '{':
      return ScanItems<'{', '}'>(at, [&](const char* member) {
        const char* value = ScanName(member, text);
        if (value == nullptr) return value;
        value = SkipSpace(value);
        return *value == '"' ? ScanString(value, text) : SkipValue(value, nesting + 1);
      });
    case '[':
      return ScanItems<'[', ']'>(at,
                                 [&](const char* item) { return SkipValue(item, nesting + 1); });
    case 'n':
      return IsNull(at) ? at + 4 : nullptr;
    case 't':
    case 'f':
      return ScanBoolean(at, truth);
    default:
      return ScanNumber(at);
  }
}

}  // namespace millrace::json
