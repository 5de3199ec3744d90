#include "functions/json/scalar_text.h"

#include <charconv>
#include <cstdlib>

#include "functions/number/number_text.h"
#include "functions/text/radix_encodings.h"
#include "functions/time/calendar.h"
#include "functions/time/digits.h"

namespace millrace::json {
namespace {

bool NeedsEscape(char c) { return static_cast<uint8_t>(c) < ' ' || c == '"' || c == '\\'; }

bool AnyNeedsEscape(uint64_t bytes) {
  constexpr uint64_t kEach = 0x0101010101010101U;
  const auto below = [](uint64_t word, uint8_t bound) { return (word - kEach * bound) & ~word; };
  return ((below(bytes, ' ') | below(bytes ^ kEach * '"', 1) | below(bytes ^ kEach * '\\', 1)) &
          kEach * 0x80) != 0;
}

size_t PlainPrefix(std::string_view text) {
  size_t size = 0;
  while (size + 8 <= text.size() && !AnyNeedsEscape(Load<uint64_t>(text.data() + size))) size += 8;
  while (size < text.size() && !NeedsEscape(text[size])) ++size;
  return size;
}

void AppendEscape(char c, TextBuffer& out) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  // The letter of each control character's escape.
  constexpr std::string_view kLetters = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";
  char* to = out.Reserve(6);
  const char letter = c < ' ' ? kLetters[c] : c;
  *to++ = '\\';
  *to++ = letter;
  if (letter == 'u') {
    to = PutText("00", to);
    *to++ = kHex[c >> 4];
    *to++ = kHex[c & 15];
  }
  out.CommitTo(to);
}

char* PutField(char separator, int64_t value, char* to) {
  *to = separator;
  return WriteDigits(value, 2, to + 1);
}

}  // namespace

void AppendQuoted(std::string_view text, TextBuffer& out) {
  out.Append('"');
  for (;;) {
    const size_t plain = PlainPrefix(text);
    out.Append(text.substr(0, plain));
    if (plain == text.size()) break;
    AppendEscape(text[plain], out);
    text.remove_prefix(plain + 1);
  }
  out.Append('"');
}

void AppendQuotedBase64(std::string_view bytes, TextBuffer& out) {
  out.Append('"');
  out.CommitTo(PutBase64(bytes, out.Reserve(Base64Size(bytes.size()))));
  out.Append('"');
}

void AppendBigDecimal(std::string_view number, TextBuffer& out) {
  constexpr int kLeastPlainMagnitude = -6;
  const bool negative = number.starts_with('-');
  // The digits are gathered behind the room that the result may take.
  const size_t longest = number.size() + kMaxIntegerText + 8;
  char* to = out.Reserve(longest + number.size());
  char* const gathered = to + longest;
  size_t count = 0;
  int64_t scale = 0;
  bool in_fraction = false;
  for (size_t i = negative ? 1 : 0; i < number.size(); ++i) {
    const char c = number[i];
    if (c == '.') {
      in_fraction = true;
    } else if (c > '9') {
      int32_t exponent = 0;
      std::from_chars(number.data() + i + (number[i + 1] == '+' ? 2 : 1),
                      number.data() + number.size(), exponent);
      scale -= exponent;
      break;
    } else {
      if (count > 0 || c != '0') gathered[count++] = c;
      scale += in_fraction ? 1 : 0;
    }
  }
  if (negative && count > 0) *to++ = '-';
  const std::string_view digits = count > 0 ? std::string_view(gathered, count) : "0";

  const int64_t magnitude = static_cast<int64_t>(digits.size()) - 1 - scale;
  const bool plain = scale >= 0 && magnitude >= kLeastPlainMagnitude;
  if (plain && magnitude < 0) {
    to = PutText(std::string_view("0.00000").substr(0, 1 - magnitude), to);
    return out.CommitTo(PutText(digits, to));
  }
  const size_t before_point = plain ? magnitude + 1 : 1;
  to = PutText(digits.substr(0, before_point), to);
  if (before_point < digits.size()) {
    *to++ = '.';
    to = PutText(digits.substr(before_point), to);
  }
  if (!plain) to = WriteInteger(magnitude, PutText(magnitude > 0 ? "E+" : "E", to));
  out.CommitTo(to);
}

void AppendIsoDate(int32_t days, TextBuffer& out) {
  const CivilDate date = DateOf(days);
  char* to = out.Reserve(kMaxIntegerText + 8);
  if (date.year < 0) *to++ = '-';
  if (date.year > 9999) *to++ = '+';
  const int year = std::abs(date.year);
  to = year > 9999 ? WriteInteger(year, to) : WriteDigits(year, 4, to);
  out.CommitTo(PutField('-', date.day, PutField('-', date.month, to)));
}

void AppendIsoDateTime(int32_t days, int64_t nanos_of_day, TextBuffer& out) {
  constexpr int64_t kNanosPerSecond = 1'000'000'000;
  AppendIsoDate(days, out);
  const int64_t seconds = nanos_of_day / kNanosPerSecond;
  char* to = PutField('T', seconds / 3600, out.Reserve(20));
  to = PutField(':', seconds % 60, PutField(':', seconds / 60 % 60, to));
  if (const int64_t nanos = nanos_of_day % kNanosPerSecond; nanos != 0) {
    *to = '.';
    to = WriteDigits(nanos, 9, to + 1);
    while (to[-1] == '0') --to;
  }
  out.CommitTo(to);
}

}  // namespace millrace::json
