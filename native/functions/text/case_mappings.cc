// UPPER, LOWER and INITCAP. Flink counterparts: BinaryStringData and SqlFunctionUtils.initcap.
#include "core/unaligned.h"
#include "functions/text.h"
#include "functions/text/character_table.h"
#include "functions/text/families.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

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

template <char kFirst>
Text FlipAscii(Text text, Arena& arena) {
  char* flipped = arena.Allocate<char>(text.size());
  if (text.size() >= sizeof(uint64_t)) {
    FlipWords<kFirst, uint64_t>(text, flipped);
  } else if (text.size() >= sizeof(uint32_t)) {
    FlipWords<kFirst, uint32_t>(text, flipped);
  } else if (!text.empty()) {
    FlipWords<kFirst, uint8_t>(text, flipped);
  }
  return {flipped, text.size()};
}

constexpr Text kCapitalSigma = "Σ";

bool BeginsWithGreekLetter(Text text) {
  if (text.size() < 2 || (text[0] != '\xCE' && text[0] != '\xCF')) return false;
  size_t offset = 0;
  const char32_t code = NextCodePoint(text, offset);
  return (code >= U'Α' && code <= U'Ρ') || (code >= U'Σ' && code <= U'ώ');
}

// Java asks a BreakIterator whether a sigma ends a word. Empty unless its neighbours settle that.
Text SmallSigma(Text before, Text after) {
  if (before.empty() || BeginsWithGreekLetter(after)) return "σ";
  const bool ends = (after.empty() || after[0] == ' ') && before.size() >= 2 &&
                    BeginsWithGreekLetter(before.substr(before.size() - 2));
  return ends ? "ς" : "";
}

// What Flink makes of invalid UTF-8 depends on whether it holds the text as a String.
Partial<Text> MapByTable(Text text, CharacterTable& table, Host& host, TextBuffer& out) {
  if (!IsValidUtf8(text)) return kLeaveToJvm;
  out.Truncate(0);
  for (size_t offset = 0; (offset = table.Map(text, offset, host, out)) < text.size();) {
    if (!text.substr(offset).starts_with(kCapitalSigma)) return kLeaveToJvm;
    const Text before = text.substr(0, offset);
    offset += kCapitalSigma.size();
    const Text sigma = SmallSigma(before, text.substr(offset));
    if (sigma.empty()) return kLeaveToJvm;
    out.Append(sigma);
  }
  return out.Finish();
}

template <char kFirst>
void MapCase(KernelCall& call, CharacterTable& table) {
  const bool plain = call.host.jvm().plain_ascii_case;
  TextBuffer out(call.arena);
  ApplyToRows(call, [&](Text text) -> Partial<Text> {
    if (plain && IsAscii(text)) return FlipAscii<kFirst>(text, call.arena);
    return MapByTable(text, table, call.host, out);
  });
}

template <char kFirst>
MaybeBinding BindMapCase(const CallSite& site) {
  if (!TakesTexts(site)) return std::nullopt;
  // Flink keeps ASCII as bytes, if it comes as such.
  return BindWithState(MapCase<kFirst>,
                       {.can_defer = true, .java_objects = true, .mixes_forms = true},
                       CharacterTable(kFirst == 'a' ? "text/upper" : "text/lower"));
}

// A word is a run of ASCII letters and digits.
Text Initcap(KernelCall& call, Text bytes) {
  const Text text = RepairUtf8(bytes, call.arena);
  char* capitalized = call.arena.Allocate<char>(text.size());
  unsigned in_word = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const unsigned byte = static_cast<uint8_t>(text[i]);
    const unsigned letter = (byte | 0x20) - 'a' < 26 ? 0x20 : 0;
    capitalized[i] = static_cast<char>((byte & ~letter) | (letter & in_word));
    in_word = letter | (byte - '0' < 10 ? 0x20 : 0);
  }
  return {capitalized, text.size()};
}

}  // namespace

void RegisterCaseMappings(FunctionRegistry& registry) {
  registry.Add("LOWER", 1, BindMapCase<'A'>);
  registry.Add("UPPER", 1, BindMapCase<'a'>);
  registry.AddScalar<Initcap, kGivesString>("INITCAP");
}

}  // namespace millrace
