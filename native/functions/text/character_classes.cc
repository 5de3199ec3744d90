// IS_ALPHA, IS_DIGIT and IS_DECIMAL, which are never NULL. Flink counterpart: SqlFunctionUtils.
#include <cstring>
#include <limits>

#include "functions/ascii.h"
#include "functions/number/float_text.h"
#include "functions/number/numbers.h"
#include "functions/text.h"
#include "functions/text/character_table.h"
#include "functions/text/families.h"

namespace millrace {
namespace {

using Test = bool (*)(Text text, CharacterClasses& classes, Host& host);

bool IsAsciiLetter(char byte) { return static_cast<uint8_t>((byte | 0x20) - 'a') < 26; }
bool IsDecimalDigit(int value) { return value >= 0 && value < 10; }

// `is_other` sees the characters from the first beyond ASCII on.
template <typename IsAsciiMember, typename IsOther>
bool AllCharacters(Text text, IsAsciiMember is_ascii_member, IsOther is_other) {
  size_t offset = 0;
  while (offset < text.size() && is_ascii_member(text[offset])) ++offset;
  if (offset == text.size()) return true;
  if (static_cast<uint8_t>(text[offset]) < 0x80 || !IsValidUtf8(text)) return false;
  while (offset < text.size()) {
    if (!is_other(NextCodePoint(text, offset))) return false;
  }
  return true;
}

bool IsAlpha(Text text, CharacterClasses& classes, Host& host) {
  return AllCharacters(
      text, [](char byte) { return IsAsciiLetter(byte); },
      [&](char32_t code) { return classes.IsLetter(code, host); });
}

bool IsDigit(Text text, CharacterClasses& classes, Host& host) {
  return AllCharacters(
      text, [](char byte) { return IsAsciiDigit(byte); },
      [&](char32_t code) { return IsDecimalDigit(classes.Digit(code, host)); });
}

// Long.parseLong takes the digits of any script, and Double.parseDouble only ASCII.
bool IsDecimal(Text text, CharacterClasses& classes, Host& host) {
  if (IsAscii(text)) return ParseDouble(text).has_value();
  if (!IsValidUtf8(text)) return false;
  const Int128 limit = Int128{std::numeric_limits<int64_t>::max()} + (text[0] == '-' ? 1 : 0);
  Int128 magnitude = 0;
  for (size_t offset = text[0] == '-' || text[0] == '+' ? 1 : 0; offset < text.size();) {
    const int digit = classes.Digit(NextCodePoint(text, offset), host);
    magnitude = magnitude * 10 + digit;
    if (!IsDecimalDigit(digit) || magnitude > limit) return false;
  }
  return true;
}

template <Test kTest>
void TestTexts(KernelCall& call, CharacterClasses& classes) {
  ApplyToRows(call, [&](std::optional<Text> text) {
    return text && !text->empty() && kTest(*text, classes, call.host);
  });
}

// Of a number, Flink looks only at the class, even where it is NULL.
template <Test kTest>
MaybeBinding BindTest(const CallSite& site, bool holds_for_number) {
  if (TakesTexts(site)) return BindWithState(TestTexts<kTest>, {});
  if (!IsNumber(site.operand_type(0))) return std::nullopt;
  return Binding{[holds_for_number](KernelCall& call) {
    call.Begin();
    std::memset(call.result.values, holds_for_number ? 1 : 0, call.size());
  }};
}

MaybeBinding BindIsAlpha(const CallSite& site) { return BindTest<IsAlpha>(site, false); }

MaybeBinding BindIsDigit(const CallSite& site) {
  return BindTest<IsDigit>(site, IsInteger(site.operand_type(0)));
}

MaybeBinding BindIsDecimal(const CallSite& site) {
  return BindTest<IsDecimal>(site, site.operand_type(0).id != TypeId::kDecimal);
}

}  // namespace

void RegisterCharacterClasses(FunctionRegistry& registry) {
  registry.Add("IS_ALPHA", 1, BindIsAlpha);
  registry.Add("IS_DIGIT", 1, BindIsDigit);
  registry.Add("IS_DECIMAL", 1, BindIsDecimal);
}

}  // namespace millrace
