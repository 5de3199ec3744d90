#include "functions/json/document.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/unicode.h"
#include "functions/ascii.h"
#include "functions/json/tokens.h"
#include "functions/number/number_text.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {
namespace {

using enum Token::Kind;

constexpr size_t kBytesPerCancellationCheck = size_t{4} << 20;

// StreamReadConstraints, which counts a text's UTF-16 units.
constexpr size_t kMaxNameLength = 50'000;
constexpr size_t kMaxStringLength = 20'000'000;
constexpr ptrdiff_t kMaxIntegerDigits = 1000;
// Jackson gives a longer one to another parser than BigDecimal's.
constexpr ptrdiff_t kMaxRealLength = 499;
// With more, the scale may overflow an int.
constexpr ptrdiff_t kMaxExponentDigits = 9;

bool IsSpace(char c) {
  return static_cast<uint8_t>(c) <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r');
}
bool IsBeyondAscii(char c) { return static_cast<signed char>(c) < 0; }

const char* SkipWhitespace(const char* at) {
  while (IsSpace(*at)) ++at;
  return at;
}

std::optional<char32_t> ReadUnitEscape(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  uint16_t unit = 0;
  const char* end = text.data() + 6;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

}  // namespace

Escape ReadEscape(std::string_view text) {
  switch (text.size() < 2 ? '\0' : text[1]) {
    case '"':
    case '\\':
    case '/':
      return {static_cast<char32_t>(text[1]), 2};
    case 'b':
      return {'\b', 2};
    case 'f':
      return {'\f', 2};
    case 'n':
      return {'\n', 2};
    case 'r':
      return {'\r', 2};
    case 't':
      return {'\t', 2};
    default:
      break;
  }
  const std::optional<char32_t> unit = ReadUnitEscape(text);
  if (!unit) return {};
  if (IsHighSurrogate(*unit)) {
    const char32_t low = ReadUnitEscape(text.substr(6)).value_or(0);
    if (IsLowSurrogate(low)) return {JoinSurrogates(*unit, low), 12};
  }
  return {*unit, 6};
}

inline void Document::Charge(size_t bytes) const {
  unchecked_bytes_ += bytes;
  if (unchecked_bytes_ > kBytesPerCancellationCheck) {
    unchecked_bytes_ = 0;
    host_.CheckCancelled();
  }
}

Verdict Document::Read(std::string_view text) {
  Charge(text.size());
  Verdict verdict = Scan(text);
  if (verdict == Verdict::kValid && beyond_ascii_ && !IsValidUtf8(text)) {
    verdict = Scan(RepairUtf8(text, arena_));
  }
  const bool may_exceed_limits = verdict == Verdict::kValid && text.size() > kMaxNameLength;
  return may_exceed_limits && HasLongText() ? Verdict::kUnknown : verdict;
}

inline const char* Document::ScanString(const char* open, Token::Kind kind) {
  const char* first = open + 1;
  const char* at = FindSpecialByte(first);
  if (*at != '"') [[unlikely]] {
    return ScanSpecialString(first, at, kind);
  }
  tokens_.Add({first, static_cast<uint32_t>(at - first), kind});
  return at + 1;
}

inline const char* Document::ScanNumber(const char* first) {
  const char* digits = *first == '-' ? first + 1 : first;
  const char* at = *digits == '0' ? digits + 1 : ScanDigits(digits);
  if (at == nullptr || at - digits > kMaxIntegerDigits) return nullptr;
  const char* integer_end = at;
  if (*at == '.') at = ScanDigits(at + 1);
  if (at == nullptr) return nullptr;
  const char* exponent = at;
  if (*at == 'e' || *at == 'E') {
    exponent += at[1] == '+' || at[1] == '-' ? 2 : 1;
    at = ScanDigits(exponent);
    if (at == nullptr) return nullptr;
  }
  if (at != integer_end && (at - first > kMaxRealLength || at - exponent > kMaxExponentDigits)) {
    failure_ = Verdict::kUnknown;
    return nullptr;
  }
  tokens_.Add({first, static_cast<uint32_t>(at - first), at == integer_end ? kInteger : kReal});
  return at;
}

inline const char* Document::ScanScalar(const char* at) {
  if (*at == '"') return ScanString(at, kString);
  if (*at <= '9') return ScanNumber(at);
  bool truth = false;
  const char* end = IsNull(at) ? at + 4 : ScanBoolean(at, truth);
  if (end == nullptr) return nullptr;
  tokens_.Add({at, static_cast<uint32_t>(end - at), *at == 'n' ? kNull : kBoolean});
  return end;
}

Verdict Document::Scan(std::string_view text) {
  bytes_.Resize(0);
  bytes_.Resize(text.size() + kTokenPadding);
  char* end = PutText(text, bytes_.data());
  std::memset(end, 0, kTokenPadding);
  end_ = end;
  tokens_.Resize(0);
  failure_ = Verdict::kInvalid;
  beyond_ascii_ = false;

  // Until a container is closed, its size is the position of the one around it.
  Node open = kRoot;
  int depth = 0;
  char closer = ']';
  for (const char* at = SkipWhitespace(bytes_.data());; at = SkipWhitespace(at + 1)) {
    if (closer == '}') {
      at = *at == '"' ? ScanString(at, kName) : nullptr;
      if (at == nullptr) return failure_;
      at = SkipWhitespace(at);
      if (*at != ':') return Verdict::kInvalid;
      at = SkipWhitespace(at + 1);
    }
    if (*at == '{' || *at == '[') {
      if (++depth > kMaxDepth) return Verdict::kInvalid;
      closer = *at == '{' ? '}' : ']';
      tokens_.Add({nullptr, open, *at == '{' ? kObject : kArray});
      open = size() - 1;
      const char* inside = SkipWhitespace(at + 1);
      if (*inside != closer) continue;
      at = inside;
    } else {
      at = ScanScalar(at);
      if (at == nullptr) return failure_;
      if (depth == 0) return JudgeEnd(at);
    }
    for (at = SkipWhitespace(at); *at != ','; at = SkipWhitespace(at + 1)) {
      if (*at != closer) return Verdict::kInvalid;
      const Node closed = open;
      open = tokens_[closed].size;
      tokens_[closed].size = size() - closed;
      if (--depth == 0) return Verdict::kValid;
      closer = tokens_[open].kind == kObject ? '}' : ']';
    }
  }
}

const char* Document::ScanSpecialString(const char* first, const char* at, Token::Kind kind) {
  char* to = bytes_.data() + (at - bytes_.data());
  while (*at != '"') {
    if (IsBeyondAscii(*at)) {
      beyond_ascii_ = true;
      while (IsBeyondAscii(*at)) *to++ = *at++;
    } else {
      if (*at != '\\') return nullptr;
      const Escape escape = ReadEscape({at, end_});
      // Jackson takes the low byte of any character for a hexadecimal digit.
      if (escape.size == 0 ? at[1] == 'u' && !IsAscii({at, 6})
                           : kind == kName && IsSurrogate(escape.code)) {
        failure_ = Verdict::kUnknown;
        return nullptr;
      }
      if (escape.size == 0) return nullptr;
      at += escape.size;
      to = PutCodePoint(escape.code, to);
    }
    const auto plain = static_cast<size_t>(FindSpecialByte(at) - at);
    if (to != at) std::memmove(to, at, plain);
    to += plain;
    at += plain;
  }
  tokens_.Add({first, static_cast<uint32_t>(to - first), kind, to != at});
  return at + 1;
}

// Of a scalar that is the whole value. A number needs white space behind it, and a keyword anything
// that does not continue a Java identifier.
Verdict Document::JudgeEnd(const char* at) const {
  const Token::Kind kind = tokens_[kRoot].kind;
  const char next = *at;
  if (at == end_ || kind == kString || IsSpace(next)) return Verdict::kValid;
  if (kind == kInteger || kind == kReal) return Verdict::kInvalid;
  if (IsBeyondAscii(next)) return Verdict::kUnknown;
  const bool is_letter = (next | 0x20) >= 'a' && (next | 0x20) <= 'z';
  return is_letter || IsAsciiDigit(next) || next == '_' || next == '\x7F' ? Verdict::kInvalid
                                                                          : Verdict::kValid;
}

bool Document::HasLongText() const {
  return std::ranges::any_of(tokens_.From(0), [](const Token& token) {
    return (token.kind == kName && token.size > kMaxNameLength) ||
           (token.kind == kString && token.size > kMaxStringLength);
  });
}

std::optional<Node> Document::FindMember(Node object, std::string_view name) const {
  Charge(tokens_[object].size);
  std::optional<Node> found;
  for (Node at = object + 1, end = After(object); at != end; at = After(at + 1)) {
    const Token& token = tokens_[at];
    if (token.size != name.size()) continue;
    if (name.empty() || (*token.data == name[0] && token.text() == name)) found = at + 1;
  }
  return found;
}

bool Document::ListMembers(Node object, ArenaVector<Member>& members) const {
  const size_t first = members.size();
  for (Node at = object + 1, end = After(object); at != end; at = After(at + 1)) {
    Charge(tokens_[at].size + 1);
    members.Add({at, Resolve(at + 1)});
  }
  const std::span<Member> listed = members.From(first);
  if (listed.size() < 2) return false;
  bool repeats = false;
  std::ranges::sort(listed, [&](const Member& left, const Member& right) {
    const int order = CompareText(tokens_[left.first_name].text(), tokens_[right.first_name].text(),
                                  /*both_java_strings=*/true);
    repeats = repeats || (order == 0 && left.first_name != right.first_name);
    return order != 0 ? order < 0 : left.first_name < right.first_name;
  });
  if (!repeats) return false;
  size_t last = 0;
  for (const Member& member : listed.subspan(1)) {
    if (tokens_[member.first_name].text() == tokens_[listed[last].first_name].text()) {
      listed[last].value = member.value;
    } else {
      listed[++last] = member;
    }
  }
  members.Resize(first + last + 1);
  return true;
}

Node Document::AddNull() {
  tokens_.Add({"null", 4, kNull});
  return size() - 1;
}

Node Document::AddCount(size_t count) {
  const std::string_view digits = IntegerText(static_cast<int64_t>(count), arena_);
  tokens_.Add({digits.data(), static_cast<uint32_t>(digits.size()), kInteger});
  return size() - 1;
}

Node Document::AddArray(std::span<const Node> elements) {
  const Node array = size();
  tokens_.Add({nullptr, static_cast<uint32_t>(1 + elements.size()), kArray});
  for (const Node element : elements) tokens_.Add({nullptr, element, kLink});
  return array;
}

Node Document::AddObject(std::span<const Node> values) {
  const Node object = size();
  tokens_.Add({nullptr, static_cast<uint32_t>(1 + 2 * values.size()), kObject});
  for (const Node value : values) {
    tokens_.Add(tokens_[value - 1]);
    tokens_.Add({nullptr, value, kLink});
  }
  return object;
}

}  // namespace millrace::json
