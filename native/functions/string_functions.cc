// Functions of text. Flink counterparts: StringCallGen, BinaryStringDataUtil, SqlFunctionUtils.
#include <algorithm>
#include <limits>
#include <string_view>

#include "functions/registry.h"
#include "functions/text.h"

namespace millrace {
namespace {

using Text = std::string_view;

// Beyond ASCII, the JVM's locale and Unicode tables decide.
template <char kFirst>
void FlipCase(KernelCall& call) {
  const bool plain = call.host.jvm().plain_ascii_case;
  ApplyToRows(call, [plain, &arena = call.arena](Text text) -> Partial<Text> {
    if (!plain || !IsAscii(text)) return kLeaveToJvm;
    char* flipped = arena.Allocate<char>(text.size());
    std::ranges::transform(text, flipped, [](char c) {
      return static_cast<char>(c ^ (static_cast<uint8_t>(c - kFirst) < 26 ? 0x20 : 0));
    });
    return Text(flipped, text.size());
  });
}

template <char kFirst>
MaybeBinding BindFlipCase(const CallSite& site) {
  if (!site.operand_type(0).is_text()) return std::nullopt;
  // Flink keeps ASCII as bytes, but both orders agree on it.
  return Binding{FlipCase<kFirst>, {.can_defer = true, .java_strings = true}};
}

size_t Find(Text text, Text wanted) {
  return wanted.size() == 1 ? text.find(wanted[0]) : text.find(wanted);
}

// Flink splits a Java string, in which invalid UTF-8 has been replaced. That moves no ASCII.
Partial<Text> SplitIndex(Text text, Text separator, int32_t index) {
  if (index < 0 || text.empty()) return std::nullopt;  // To Flink, '' has no pieces at all.
  const bool plain = separator.size() == 1 ? separator[0] >> 7 == 0 : IsAscii(separator);
  if (separator.empty() || !(plain || (IsValidUtf8(separator) && IsValidUtf8(text)))) {
    return kLeaveToJvm;
  }
  for (; index > 0; --index) {
    const size_t cut = Find(text, separator);
    if (cut == text.npos) return std::nullopt;
    text.remove_prefix(cut + separator.size());
  }
  const Text piece = text.substr(0, Find(text, separator));
  if (!IsValidUtf8(piece)) return kLeaveToJvm;
  return piece;
}

int32_t CharLength(Text text) { return static_cast<int32_t>(CharCount(text)); }

Partial<Text> Substring(Text text, int32_t position, int32_t length) {
  if (length < 0) return std::nullopt;
  const bool ascii = IsAscii(text);
  const auto count = static_cast<int64_t>(ascii ? text.size() : CharCount(text));
  const int64_t start = position < 0 ? count + position : std::max(position - 1, 0);
  if (start < 0 || start >= count) return Text("");
  if (ascii) return text.substr(start, length);
  text.remove_prefix(CharOffset(text, start));
  const size_t size = CharOffset(text, length);
  if (size > text.size()) return kLeaveToJvm;  // Flink reads past a character that is cut short.
  return text.substr(0, size);
}

Partial<Text> Suffix(Text text, int32_t position) {
  return Substring(text, position, std::numeric_limits<int32_t>::max());
}

void Concatenate(KernelCall& call) {
  for (const uint32_t row : call.BeginStrict()) {
    size_t size = 0;
    for (const Vector& operand : call.operands) size += Reader<Text>(operand)(row).size();
    if (size > std::numeric_limits<int32_t>::max()) {
      call.Defer(row);
      continue;
    }
    char* end = call.arena.Allocate<char>(size);
    call.result.data<Text>()[row] = {end, size};
    for (const Vector& operand : call.operands) {
      end = std::ranges::copy(Reader<Text>(operand)(row), end).out;
    }
  }
}

MaybeBinding BindConcat(const CallSite& site) {
  for (const CallSite::Operand& operand : site.operands) {
    if (!operand.type.is_text()) return std::nullopt;
  }
  return Binding{Concatenate, {.can_defer = true}};
}

}  // namespace

void RegisterStringFunctions(FunctionRegistry& registry) {
  constexpr KernelTraits kPartial{.can_defer = true};
  constexpr KernelTraits kSplit{.can_defer = true, .costly = true, .java_strings = true};
  registry.Add("LOWER", 1, BindFlipCase<'A'>);
  registry.Add("UPPER", 1, BindFlipCase<'a'>);
  registry.AddScalar<SplitIndex, kSplit>("SPLIT_INDEX");
  registry.AddScalar<CharLength>("CHAR_LENGTH");
  registry.AddScalar<CharLength>("CHARACTER_LENGTH");
  registry.AddScalar<Substring, kPartial>("SUBSTRING");
  registry.AddScalar<Suffix, kPartial>("SUBSTRING");
  registry.AddScalar<Substring, kPartial>("SUBSTR");
  registry.AddScalar<Suffix, kPartial>("SUBSTR");
  registry.Add("CONCAT", 1, SIZE_MAX, BindConcat);
  registry.Add("||", 2, BindConcat);
}

}  // namespace millrace
