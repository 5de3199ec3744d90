// Functions of text. Flink counterparts: StringCallGen, BinaryStringDataUtil, SqlFunctionUtils.
#include <algorithm>
#include <limits>
#include <string_view>

#include "core/unaligned.h"
#include "functions/text/byte_search.h"
#include "functions/text/families.h"
#include "functions/text/text.h"

namespace millrace {
namespace {

using Text = std::string_view;

// Flips the case of the 26 letters from kFirst on, in one word of ASCII.
template <char kFirst, typename Word>
void FlipWord(const char* from, char* to) {
  constexpr auto kOnes = static_cast<Word>(0x0101010101010101U);
  const auto word = Load<Word>(from);
  const auto letters = (word + kOnes * (0x80 - kFirst)) & ~(word + kOnes * (0x80 - kFirst - 26));
  Store(to, static_cast<Word>(word ^ (letters & kOnes * 0x80) >> 2));
}

// Requires: the text has at least one word. The last word overlaps the one before it.
template <char kFirst, typename Word>
void FlipWords(Text text, char* flipped) {
  const size_t last = text.size() - sizeof(Word);
  for (size_t i = 0; i < last; i += sizeof(Word)) FlipWord<kFirst, Word>(&text[i], flipped + i);
  FlipWord<kFirst, Word>(&text[last], flipped + last);
}

// Beyond ASCII, the JVM's locale and Unicode tables decide.
template <char kFirst>
void FlipCase(KernelCall& call) {
  const bool plain = call.host.jvm().plain_ascii_case;
  ApplyToRows(call, [plain, &arena = call.arena](Text text) -> Partial<Text> {
    if (!plain || !IsAscii(text)) return kLeaveToJvm;
    char* flipped = arena.Allocate<char>(text.size());
    if (text.size() >= sizeof(uint64_t)) {
      FlipWords<kFirst, uint64_t>(text, flipped);
    } else if (text.size() >= sizeof(uint32_t)) {
      FlipWords<kFirst, uint32_t>(text, flipped);
    } else if (!text.empty()) {
      FlipWords<kFirst, uint8_t>(text, flipped);
    }
    return Text(flipped, text.size());
  });
}

template <char kFirst>
MaybeBinding BindFlipCase(const CallSite& site) {
  if (!site.operand_type(0).is_text()) return std::nullopt;
  // Flink keeps ASCII as bytes, but both orders agree on it.
  return Binding{FlipCase<kFirst>, {.can_defer = true, .java_objects = true}};
}

// Flink splits a Java string, in which invalid UTF-8 has been replaced. That moves no ASCII.
Partial<Text> SplitIndex(Text text, Text separator, int32_t index) {
  if (index < 0 || text.empty()) return std::nullopt;  // To Flink, '' has no pieces at all.
  if (separator.empty() || !(IsAscii(separator) || (IsValidUtf8(separator) && IsValidUtf8(text)))) {
    return kLeaveToJvm;
  }
  const std::optional<Text> piece = FindPiece(text, separator, index);
  if (piece && !IsValidUtf8(*piece)) return kLeaveToJvm;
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

template <bool kJavaObjects>
MaybeBinding BindConcat(const CallSite& site) {
  for (const CallSite::Operand& operand : site.operands) {
    if (!operand.type.is_text()) return std::nullopt;
  }
  return Binding{Concatenate, {.can_defer = true, .java_objects = kJavaObjects}};
}

}  // namespace

void RegisterStringFunctions(FunctionRegistry& registry) {
  constexpr KernelTraits kPartial{.can_defer = true};
  constexpr KernelTraits kSplit{.can_defer = true, .costly = true, .java_objects = true};
  registry.Add("LOWER", 1, BindFlipCase<'A'>);
  registry.Add("UPPER", 1, BindFlipCase<'a'>);
  registry.AddScalar<SplitIndex, kSplit>("SPLIT_INDEX");
  registry.AddScalar<CharLength>("CHAR_LENGTH");
  registry.AddScalar<CharLength>("CHARACTER_LENGTH");
  registry.AddScalar<Substring, kPartial>("SUBSTRING");
  registry.AddScalar<Suffix, kPartial>("SUBSTRING");
  registry.AddScalar<Substring, kPartial>("SUBSTR");
  registry.AddScalar<Suffix, kPartial>("SUBSTR");
  registry.Add("CONCAT", 1, SIZE_MAX, BindConcat<false>);
  registry.Add("||", 2, BindConcat<true>);
}

}  // namespace millrace
