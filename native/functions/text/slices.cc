// Functions that count characters by their first bytes, and so pass invalid UTF-8 through.
// Flink counterparts: StringCallGen, BinaryStringData and BinaryStringDataUtil.
#include <algorithm>
#include <limits>

#include "functions/text.h"
#include "functions/text/byte_search.h"
#include "functions/text/families.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

constexpr int32_t kLongest = std::numeric_limits<int32_t>::max();
constexpr int32_t kLeast = std::numeric_limits<int32_t>::min();

int32_t CharLength(Text text) {
  return static_cast<int32_t>(IsAscii(text) ? text.size() : CharCount(text));
}

int32_t FirstByte(Text text) { return text.empty() ? 0 : static_cast<int8_t>(text[0]); }

Partial<Text> Characters(Text text, size_t start, size_t length) {
  if (start >= text.size()) return Text("");
  if (IsAscii(text.substr(0, start + length))) return text.substr(start, length);
  text.remove_prefix(std::min(CharOffset(text, start), text.size()));
  const size_t size = CharOffset(text, length);
  if (size > text.size()) return kLeaveToJvm;  // Flink reads past a character that is cut short.
  return text.substr(0, size);
}

Partial<Text> Substring(Text text, int32_t position, int32_t length) {
  if (length < 0) return std::nullopt;
  const int32_t start = position < 0 ? CharLength(text) + position : std::max(position - 1, 0);
  return start < 0 ? Text("") : Characters(text, start, length);
}

Partial<Text> Suffix(Text text, int32_t position) { return Substring(text, position, kLongest); }

Partial<Text> Left(Text text, int32_t length) { return Characters(text, 0, std::max(length, 0)); }

// Flink returns a text that is short enough in the form that it has.
Partial<Text> Right(Text text, int32_t length) {
  if (length <= 0) return Text("");
  const auto wanted = static_cast<size_t>(length);
  if (wanted >= text.size()) return text;
  if (IsAscii(text)) return text.substr(text.size() - wanted);
  const size_t count = CharCount(text);
  return wanted >= count ? text : Characters(text, count - wanted, wanted);
}

// Flink throws if the last character is cut short.
Partial<Text> Reverse(KernelCall& call, Text text) {
  char* reversed = call.arena.Allocate<char>(text.size());
  size_t left = text.size();
  for (const char* next = text.data(); left > 0;) {
    size_t size = sizeof(uint64_t);
    if (left >= size && IsAscii({next, size})) {
      Store(reversed + left - size, __builtin_bswap64(Load<uint64_t>(next)));
    } else if (size = CharSize(*next); size == 1) {
      reversed[left - 1] = *next;
    } else if (size <= left) {
      PutText({next, size}, reversed + left - size);
    } else {
      return kLeaveToJvm;
    }
    next += size;
    left -= size;
  }
  return Text(reversed, text.size());
}

// A character of a text.
struct Cursor {
  Cursor(Text whole, size_t skipped)
      : text(whole), offset(skipped == 0 ? 0 : CharOffset(whole, skipped)), index(skipped) {}

  void Step() {
    offset += CharSize(text[offset]);
    ++index;
  }

  // Moves on to where `wanted` begins, if it does.
  bool Seek(Text wanted) {
    if (offset >= text.size()) return false;
    const size_t distance = FindText(text.substr(offset), wanted);
    if (distance == Text::npos) return false;
    const size_t hit = offset + distance;
    if (IsAscii(text.substr(offset, distance))) {
      offset = hit;
      index += distance;
    }
    while (offset < hit) Step();
    if (offset == hit) return true;
    // The hit is within a character, and there may be one in each. So go on as Flink does.
    while (offset < text.size() && !text.substr(offset).starts_with(wanted)) Step();
    return offset < text.size();
  }

  int32_t position() const { return static_cast<int32_t>(index + 1); }

  Text text;
  size_t offset;
  size_t index;
};

int32_t PositionFrom(Text wanted, Text text, int32_t from) {
  if (wanted.empty()) return 1;
  if (from == kLeast) return 0;  // Flink's from - 1 wraps.
  Cursor cursor(text, std::max(from - 1, 0));
  return cursor.Seek(wanted) ? cursor.position() : 0;
}

int32_t Position(Text wanted, Text text) { return PositionFrom(wanted, text, 1); }

// Occurrences may overlap. Requires: `from` and `occurrence` are positive.
int32_t FindOccurrence(Host& host, Text text, Text wanted, int32_t from, int32_t occurrence) {
  if (wanted.empty()) return 1;
  for (Cursor cursor(text, from - 1); cursor.Seek(wanted); cursor.Step()) {
    if (--occurrence == 0) return cursor.position();
    if (occurrence % 4096 == 0) host.CheckCancelled();
  }
  return 0;
}

Partial<int32_t> InstrOccurrence(KernelCall& call, Text text, Text wanted, int32_t from,
                                 int32_t occurrence) {
  if (occurrence <= 0 || from == kLeast) return kLeaveToJvm;
  if (from >= 0) return from == 0 ? 0 : FindOccurrence(call.host, text, wanted, from, occurrence);
  const std::optional<Text> backwards = Reverse(call, text).value;
  const std::optional<Text> mirrored = Reverse(call, wanted).value;
  if (!backwards || !mirrored) return kLeaveToJvm;
  const int32_t found = FindOccurrence(call.host, *backwards, *mirrored, -from, occurrence);
  return found == 0 ? 0 : CharLength(text) - found - CharLength(wanted) + 2;
}

Partial<int32_t> InstrFrom(KernelCall& call, Text text, Text wanted, int32_t from) {
  return InstrOccurrence(call, text, wanted, from, 1);
}

int32_t Instr(Text text, Text wanted) { return Position(wanted, text); }

template <typename String>
bool StartsWith(String text, String prefix) {
  return prefix.empty() || (!text.empty() && text[0] == prefix[0] && text.starts_with(prefix));
}

template <typename String>
bool EndsWith(String text, String suffix) {
  return suffix.empty() ||
         (!text.empty() && text.back() == suffix.back() && text.ends_with(suffix));
}

}  // namespace

void RegisterSlices(FunctionRegistry& registry) {
  registry.AddScalar<CharLength>("CHAR_LENGTH");
  registry.AddScalar<CharLength>("CHARACTER_LENGTH");
  registry.AddScalar<FirstByte>("ASCII");
  for (const Text name : {"SUBSTRING", "SUBSTR"}) {
    registry.AddScalar<Substring, kDefers>(name);
    registry.AddScalar<Suffix, kDefers>(name);
  }
  registry.AddScalar<Left, kDefers>("LEFT");
  registry.AddScalar<Right, KernelTraits{.can_defer = true, .mixes_forms = true}>("RIGHT");
  registry.AddScalar<Reverse, kDefersFailures>("REVERSE");
  for (const Text name : {"POSITION", "LOCATE"}) {
    registry.AddScalar<Position>(name);
    registry.AddScalar<PositionFrom>(name);
  }
  registry.AddScalar<Instr>("INSTR");
  registry.AddScalar<InstrFrom, kDefersFailures>("INSTR");
  registry.AddScalar<InstrOccurrence, kDefersFailures>("INSTR");
  registry.AddScalar<StartsWith<Text>>("STARTSWITH");
  registry.AddScalar<StartsWith<ByteString>>("STARTSWITH");
  registry.AddScalar<EndsWith<Text>>("ENDSWITH");
  registry.AddScalar<EndsWith<ByteString>>("ENDSWITH");
}

}  // namespace millrace
