// TRIM, LTRIM, RTRIM and BTRIM. Flink counterpart: BinaryStringDataUtil.trim.
#include "functions/text/families.h"
#include "functions/text/text.h"

namespace millrace {
namespace {

struct Ends {
  bool leading;
  bool trailing;
};

Text TrimByte(Text text, char byte, Ends ends) {
  while (ends.leading && !text.empty() && text.front() == byte) text.remove_prefix(1);
  while (ends.trailing && !text.empty() && text.back() == byte) text.remove_suffix(1);
  return text;
}

Partial<Text> TrimSet(Text text, Text set, Ends ends, Host& host) {
  if (!IsValidUtf8(text)) return kLeaveToJvm;  // Flink may read past its end.
  if (set.size() == 1 && IsAscii(set)) return TrimByte(text, set[0], ends);
  size_t trimmed = 0;
  const auto goes = [&](Text character) {
    if (++trimmed % 4096 == 0) host.CheckCancelled();
    return (character.size() == 1 ? set.find(character[0]) : set.find(character)) != Text::npos;
  };
  while (ends.leading && !text.empty()) {
    const size_t size = CharSize(text[0]);
    if (!goes(text.substr(0, size))) break;
    text.remove_prefix(size);
  }
  while (ends.trailing && !text.empty()) {
    size_t start = text.size() - 1;
    while (IsContinuation(text[start])) --start;
    if (!goes(text.substr(start))) break;
    text = text.substr(0, start);
  }
  return text;
}

// Of a set that it holds as bytes and that begins with a space, Flink trims only the space.
Partial<Text> Trim(Text text, Text set, bool java_set, Ends ends, Host& host) {
  if (set.starts_with(' ') && (set.size() == 1 || !java_set)) return TrimByte(text, ' ', ends);
  return TrimSet(text, set, ends, host);
}

Binding BindSpaces(Ends ends) {
  return BindRows([ends](Text text) { return TrimByte(text, ' ', ends); });
}

MaybeBinding BindEnds(const CallSite& site, Ends ends) {
  if (!TakesTexts(site)) return std::nullopt;
  if (site.operands.size() == 1) return BindSpaces(ends);
  if (site.operands[1].mixes_forms) return std::nullopt;
  return BindRows(
      [ends](KernelCall& call, Text text, Text set) {
        return Trim(text, set, call.operands[1].column.java_objects, ends, call.host);
      },
      kDefers);
}

// The operands are a symbol, the set and the text.
MaybeBinding BindTrim(const CallSite& site) {
  const Literal* symbol = site.literal(0);
  if (symbol == nullptr || !site.operand_type(1).is_text() || !site.operand_type(2).is_text() ||
      site.operands[1].mixes_forms) {
    return std::nullopt;
  }
  const Ends ends{.leading = symbol->text() != "TRAILING", .trailing = symbol->text() != "LEADING"};
  const Literal* set = site.literal(1);
  if (set != nullptr && set->text() == " ") {
    return Binding{[spaces = BindSpaces(ends).kernel](KernelCall& call) {
      call.operands = call.operands.last(1);
      spaces(call);
    }};
  }
  return BindRows(
      [ends](KernelCall& call, std::optional<uint8_t> /*symbol*/, Text characters, Text text) {
        return Trim(text, characters, call.operands[1].column.java_objects, ends, call.host);
      },
      kDefers);
}

}  // namespace

void RegisterTrims(FunctionRegistry& registry) {
  registry.Add("TRIM", 3, BindTrim);
  registry.Add("LTRIM", 1, 2, [](const CallSite& site) { return BindEnds(site, {true, false}); });
  registry.Add("RTRIM", 1, 2, [](const CallSite& site) { return BindEnds(site, {false, true}); });
  registry.Add("BTRIM", 1, 2, [](const CallSite& site) { return BindEnds(site, {true, true}); });
}

}  // namespace millrace
