#include "functions/text/charset_coding.h"

#include <utility>

#include "core/unaligned.h"
#include "core/unicode.h"

namespace millrace {
namespace {

using Kind = CharsetKind;

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr char32_t kSwappedMark = 0xFFFE;

}  // namespace

std::string_view EncodeUtf16(std::string_view text, Kind kind, TextBuffer& out) {
  char* end = out.Reserve(2 * text.size() + 2);
  const auto put = [&](char32_t code) {
    const auto unit = static_cast<uint16_t>(code);
    Store(end, kind == Kind::kUtf16Little ? unit : __builtin_bswap16(unit));
    end += 2;
  };
  if (kind == Kind::kUtf16 && !text.empty()) put(kByteOrderMark);
  for (size_t i = 0; i < text.size();) {
    const char32_t code = NextCodePoint(text, i);
    if (code > 0xFFFF) put(HighSurrogate(code));
    put(code > 0xFFFF ? LowSurrogate(code) : code);
  }
  out.CommitTo(end);
  return out.Finish();
}

std::optional<std::string_view> DecodeUtf16(std::string_view bytes, Kind kind, TextBuffer& out) {
  bool little = kind == Kind::kUtf16Little;
  size_t i = 0;
  const auto next = [&]() -> char32_t {
    const auto unit = Load<uint16_t>(&bytes[std::exchange(i, i + 2)]);
    return little ? unit : __builtin_bswap16(unit);
  };
  if (kind == Kind::kUtf16 && bytes.size() >= 2) {
    const char32_t mark = next();
    little = mark == kSwappedMark;
    if (!little && mark != kByteOrderMark) i = 0;
  }
  char* end = out.Reserve(bytes.size() / 2 * 3 + 3);
  while (i + 2 <= bytes.size()) {
    char32_t code = next();
    if (code == kSwappedMark) return std::nullopt;  // Older JVMs replace it.
    if (IsHighSurrogate(code)) {
      // Java replaces a first half together with whatever follows in place of the second.
      const char32_t second = i + 2 <= bytes.size() ? next() : (i = bytes.size(), 0);
      code = IsLowSurrogate(second) ? JoinSurrogates(code, second) : kReplacement;
    } else if (IsLowSurrogate(code)) {
      code = kReplacement;
    }
    end = PutCodePoint(code, end);
  }
  out.CommitTo(i < bytes.size() ? PutCodePoint(kReplacement, end) : end);
  return out.Finish();
}

}  // namespace millrace
