#include "formats/csv/scanner.h"

#include <algorithm>
#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "functions/ascii.h"

namespace millrace::csv {
namespace {

bool IsLineBreak(char byte) { return byte == '\n' || byte == '\r'; }

char Unescaped(char byte) {
  switch (byte) {
    case '0':
      return '\0';
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    default:
      return byte;
  }
}

}  // namespace

Scanner::Stops::Stops(std::array<char, 4> bytes) {
  for (size_t i = 0; i < bytes.size(); ++i) rows_[i].fill(bytes[i]);
}

inline const char* Scanner::Stops::Find(const char* at) const {
#ifdef __SSE2__
  for (;; at += 16) {
    const auto bytes = Load<__m128i>(at);
    const auto equal = [&](size_t i) { return _mm_cmpeq_epi8(bytes, Load<__m128i>(&rows_[i])); };
    const __m128i any =
        _mm_or_si128(_mm_or_si128(equal(0), equal(1)), _mm_or_si128(equal(2), equal(3)));
    if (const auto found = static_cast<unsigned>(_mm_movemask_epi8(any)); found != 0) {
      return at + std::countr_zero(found);
    }
  }
#else
  while (std::ranges::none_of(rows_, [&](const auto& row) { return row[0] == *at; })) ++at;
  return at;
#endif
}

Scanner::Scanner(const Dialect& dialect, size_t columns, bool comments, Arena& arena)
    : dialect_(dialect),
      columns_(columns),
      comments_(comments),
      plain_stops_({dialect.delimiter.first_byte(), dialect.escape.first_byte(), '\r', '\n'}),
      quoted_stops_({dialect.quote.first_byte(), dialect.escape.first_byte(), '\n', '\n'}),
      arena_(arena),
      fields_(columns + 1) {}

const char* Scanner::SkipComments(const char* at, const char* end) {
  while (at != end) {
    if (*at == '#') {
      at = std::find_if(at, end, IsLineBreak);
    } else if (*at == ' ' || IsLineBreak(*at)) {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

inline const char* Scanner::ScanPlain(const char* at, const char* end, std::string_view& field) {
  const char* const start = at;
  bool escapes = false;
  for (;; ++at) {
    at = plain_stops_.Find(at);
    if (dialect_.delimiter.IsAt(at) || IsLineBreak(*at)) [[likely]] {
      break;
    }
    if (dialect_.escape.IsAt(at)) {
      at += dialect_.escape.size();
      if (at == end) return nullptr;
      escapes = true;
    }
  }
  field = escapes ? Unescape({start, at}, false) : std::string_view(start, at);
  return at;
}

inline const char* Scanner::ScanQuoted(const char* at, const char* end, std::string_view& field) {
  const Mark& quote = dialect_.quote;
  const char* const start = at;
  bool escapes = false;
  for (;; ++at) {
    at = quoted_stops_.Find(at);
    if (quote.IsAt(at)) [[likely]] {
      if (!quote.IsAt(at + quote.size())) break;
      at += quote.size();
      escapes = true;
    } else if (dialect_.escape.IsAt(at)) {
      at += dialect_.escape.size();
      escapes = true;
    }
    if (at == end) return nullptr;
  }
  field = escapes ? Unescape({start, at}, true) : std::string_view(start, at);
  return at + quote.size();
}

std::string_view Scanner::Unescape(std::string_view text, bool quoted) {
  char* const start = arena_.Allocate<char>(text.size() + kMessagePadding / 2);
  char* to = start;
  for (const char* at = text.data(); at != text.data() + text.size(); ++at) {
    if (quoted && dialect_.quote.IsAt(at)) {
      at += dialect_.quote.size();
      *to++ = *at;
    } else if (dialect_.escape.IsAt(at)) {
      at += dialect_.escape.size();
      *to++ = Unescaped(*at);
    } else {
      *to++ = *at;
    }
  }
  std::memset(to, 0, kMessagePadding / 2);
  return {start, to};
}

Scanner::Record Scanner::Scan(const char* at, const char* end) {
  constexpr Record kEndless = {.form = Form::kEndless, .end = nullptr, .fields = {}};
  const Mark& delimiter = dialect_.delimiter;
  bool flawed = false;
  size_t count = 0;
  for (;;) {
    std::string_view& field = fields_[std::min(count++, columns_)];
    if (dialect_.quote.IsAt(at)) {
      at = ScanQuoted(at + dialect_.quote.size(), end, field);
      if (at == nullptr) return kEndless;
      while (!delimiter.IsAt(at) && !IsLineBreak(*at) && static_cast<uint8_t>(*at) <= ' ') ++at;
    } else {
      at = ScanPlain(at, end, field);
      if (at == nullptr) return kEndless;
    }
    if (delimiter.IsAt(at)) {
      at += delimiter.size();
    } else if (IsLineBreak(*at)) {
      break;
    } else {
      // Jackson drops one UTF-16 unit, and skips what follows it as further fields.
      if (static_cast<uint8_t>(*at++) >= 0x80) return kEndless;
      flawed = true;
    }
  }
  if (at != end) at += *at == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1;
  if (count > columns_) {
    // One blank field too many is allowed.
    flawed = flawed || count > columns_ + 1 || !WithoutOuterBlanks(fields_[columns_]).empty();
    count = columns_;
  }
  return {
      .form = flawed ? Form::kFlawed : Form::kSound, .end = at, .fields = {fields_.data(), count}};
}

}  // namespace millrace::csv
