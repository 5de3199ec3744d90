// TRIM, LTRIM, RTRIM and BTRIM. Flink counterpart: BinaryStringDataUtil.trim.
#include <array>

#include "functions/text.h"
#include "functions/text/families.h"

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
MaybeBinding BindSet(const CallSite::Operand& operand, Ends ends) {
  if (operand.mixes_forms && !operand.repeatable) return std::nullopt;
  const auto trim = [ends, any_form = operand.mixes_forms](KernelCall& call, Text text,
                                                           Text set) -> Partial<Text> {
    if (!set.starts_with(' ')) return TrimSet(text, set, ends, call.host);
    if (set.size() > 1 && any_form) return kLeaveToJvm;
    if (set.size() == 1 || !call.operands[1].column.java_objects) return TrimByte(text, ' ', ends);
    return TrimSet(text, set, ends, call.host);
  };
  return BindRows(trim, kDefers);
}

Binding BindSpaces(Ends ends) {
  return BindRows([ends](Text text) { return TrimByte(text, ' ', ends); });
}

MaybeBinding BindEnds(const CallSite& site, Ends ends) {
  if (!TakesTexts(site)) return std::nullopt;
  return site.operands.size() == 1 ? BindSpaces(ends) : BindSet(site.operands[1], ends);
}

// The operands are a symbol, the set and the text.
MaybeBinding BindTrim(const CallSite& site) {
  const Literal* symbol = site.literal(0);
  if (symbol == nullptr || !site.operand_type(1).is_text() || !site.operand_type(2).is_text()) {
    return std::nullopt;
  }
  const Ends ends{.leading = symbol->text() != "TRAILING", .trailing = symbol->text() != "LEADING"};
  const bool spaces = site.literal(1) != nullptr && site.literal(1)->text() == " ";
  MaybeBinding binding = spaces ? BindSpaces(ends) : BindSet(site.operands[1], ends);
  if (!binding) return std::nullopt;
  binding->kernel = [trim = std::move(binding->kernel)](KernelCall& call) {
    const std::array text_and_set = {call.operands[2], call.operands[1]};
    const std::span<const Vector> all = std::exchange(call.operands, text_and_set);
    trim(call);
    call.operands = all;
  };
  return binding;
}

}  // namespace

void RegisterTrims(FunctionRegistry& registry) {
  registry.Add("TRIM", 3, BindTrim);
  registry.Add("LTRIM", 1, 2, [](const CallSite& site) { return BindEnds(site, {true, false}); });
  registry.Add("RTRIM", 1, 2, [](const CallSite& site) { return BindEnds(site, {false, true}); });
  registry.Add("BTRIM", 1, 2, [](const CallSite& site) { return BindEnds(site, {true, true}); });
}

}  // namespace millrace
