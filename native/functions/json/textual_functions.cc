// The functions that take a text and no path: IS JSON, JSON_QUOTE and JSON_UNQUOTE.
// Flink counterparts: SqlJsonUtils, JsonQuoteFunction and JsonUnquoteFunction.
#include <charconv>

#include "core/unicode.h"
#include "functions/json/document.h"
#include "functions/json/families.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {
namespace {

using Text = std::string_view;

enum class Sort : uint8_t { kValue, kScalar, kArray, kObject };

Sort SortOf(const Token& token) {
  if (!token.is_container()) return Sort::kScalar;
  return token.kind == Token::Kind::kArray ? Sort::kArray : Sort::kObject;
}

// NULL is not JSON.
void TestJson(KernelCall& call, Sort sort, bool expected) {
  Document document(call.host, call.arena);
  ApplyToRows(call, [&](std::optional<Text> text) -> Partial<bool> {
    const Verdict verdict = text ? document.Read(*text) : Verdict::kInvalid;
    if (verdict == Verdict::kUnknown) return kLeaveToJvm;
    return (verdict == Verdict::kValid &&
            (sort == Sort::kValue || sort == SortOf(document[kRoot]))) == expected;
  });
}

template <Sort kSort, bool kExpected>
void IsJson(KernelCall& call) {
  TestJson(call, kSort, kExpected);
}

// With at least four digits.
char* PutHexEscape(char32_t code, char* to) {
  to = PutText(Text("\\u00").substr(0, code < 0x100 ? 4 : code < 0x1000 ? 3 : 2), to);
  return std::to_chars(to, to + 6, static_cast<uint32_t>(code), 16).ptr;
}

// The letter of an ASCII character's escape, or 0. Other control characters stay as they are.
char EscapeLetter(char32_t code) {
  if (code >= '\b' && code <= '\r') return "btn\0fr"[code - '\b'];
  return code == '"' || code == '\\' || code == '/' ? static_cast<char>(code) : '\0';
}

void Quote(KernelCall& call) {
  constexpr size_t kLongestEscapes = 14;
  TextBuffer out(call.arena);
  ApplyToRows(call, [&](Text operand) {
    const Text text = RepairUtf8(operand, call.arena);
    out.Append('"');
    for (size_t at = 0; at < text.size();) {
      const char32_t code = NextCodePoint(text, at);
      char* to = out.Reserve(kLongestEscapes);
      if (code >= 0x80) {
        to = PutHexEscape(code, to);
        // Flink escapes the whole code point, and then its second surrogate again.
        if (code > 0xFFFF) to = PutHexEscape(LowSurrogate(code), to);
      } else if (const char letter = EscapeLetter(code); letter != 0) {
        *to++ = '\\';
        *to++ = letter;
      } else {
        *to++ = static_cast<char>(code);
      }
      out.CommitTo(to);
    }
    out.Append('"');
    return out.Finish();
  });
}

// Flink unescapes all between the outer quotes, also what Jackson has ignored after a first string.
Partial<Text> Unescape(Text quoted, TextBuffer& out) {
  Text rest = quoted.substr(1, quoted.size() - 2);
  size_t backslash = rest.find('\\');
  if (backslash == Text::npos) return rest;
  for (; backslash != Text::npos && backslash + 1 < rest.size(); backslash = rest.find('\\')) {
    const Escape escape = ReadEscape(rest.substr(backslash));
    if (escape.size == 0) {
      out.Truncate(0);
      return rest[backslash + 1] == 'u' ? Partial<Text>(kLeaveToJvm) : quoted;
    }
    out.Append(rest.substr(0, backslash));
    out.AppendCodePoint(escape.code);
    rest.remove_prefix(backslash + escape.size);
  }
  out.Append(rest);
  return out.Finish();
}

void Unquote(KernelCall& call) {
  Document document(call.host, call.arena);
  TextBuffer out(call.arena);
  ApplyToRows(call, [&](Text operand) -> Partial<Text> {
    const Text text = RepairUtf8(operand, call.arena);
    if (!text.starts_with('"') || !text.ends_with('"')) return text;
    const Verdict verdict = document.Read(text);
    if (verdict == Verdict::kUnknown) return kLeaveToJvm;
    return verdict == Verdict::kValid ? Unescape(text, out) : text;
  });
}

template <void (*kKernel)(KernelCall&), KernelTraits kTraits>
MaybeBinding OfText(const CallSite& site) {
  if (!site.operand_type(0).is_text()) return std::nullopt;
  return Binding{kKernel, kTraits};
}

constexpr KernelTraits kTests{.can_defer = true};
constexpr KernelTraits kWrites{.java_objects = true};
constexpr KernelTraits kRewrites{.can_fail = true, .can_defer = true, .java_objects = true};

}  // namespace

void RegisterTextualFunctions(FunctionRegistry& registry) {
  registry.Add("IS JSON VALUE", 1, OfText<IsJson<Sort::kValue, true>, kTests>);
  registry.Add("IS JSON SCALAR", 1, OfText<IsJson<Sort::kScalar, true>, kTests>);
  registry.Add("IS JSON ARRAY", 1, OfText<IsJson<Sort::kArray, true>, kTests>);
  registry.Add("IS JSON OBJECT", 1, OfText<IsJson<Sort::kObject, true>, kTests>);
  registry.Add("IS NOT JSON VALUE", 1, OfText<IsJson<Sort::kValue, false>, kTests>);
  registry.Add("IS NOT JSON SCALAR", 1, OfText<IsJson<Sort::kScalar, false>, kTests>);
  registry.Add("IS NOT JSON ARRAY", 1, OfText<IsJson<Sort::kArray, false>, kTests>);
  registry.Add("IS NOT JSON OBJECT", 1, OfText<IsJson<Sort::kObject, false>, kTests>);
  registry.Add("JSON_QUOTE", 1, OfText<Quote, kWrites>);
  registry.Add("JSON_UNQUOTE", 1, OfText<Unquote, kRewrites>);
}

}  // namespace millrace::json
