// ENCODE and DECODE. Flink counterparts: String.getBytes and new String, with a charset's name.
// The JVM resolves names, and gives the tables of the charsets that are not Unicode's own.
#include <string>
#include <vector>

#include "core/unaligned.h"
#include "functions/text/character_table.h"
#include "functions/text/families.h"
#include "functions/text/text.h"

namespace millrace {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr char32_t kSwappedMark = 0xFFFE;

struct Charset {
  // As TextFacts.java numbers them.
  enum class Kind : char { kOther, kUtf8, kUtf16, kUtf16Big, kUtf16Little, kTable, kAsciiAndTable };

  std::string name;
  Kind kind;
  CharacterTable table;
};
using Kind = Charset::Kind;

class Charsets {
 public:
  explicit Charsets(std::string tables) : tables_(std::move(tables)) {}

  // Null if rows are left to Java, which throws if it does not know the name either.
  Charset* Find(Text name, Host& host) {
    constexpr size_t kLongestName = 100;
    constexpr size_t kMostCharsets = 16;
    if (name.size() > kLongestName) return nullptr;
    auto found = std::ranges::find(known_, name, &Charset::name);
    if (found == known_.end()) {
      if (!IsAscii(name)) return nullptr;
      if (known_.size() == kMostCharsets) known_.pop_back();
      const auto kind = static_cast<Kind>(host.AskJvm("text/charset", name).at(0));
      found = known_.insert(known_.end(),
                            {std::string(name), kind, CharacterTable(tables_ + std::string(name))});
    }
    return found->kind == Kind::kOther ? nullptr : &*found;
  }

 private:
  std::string tables_;
  std::vector<Charset> known_;
};

// Requires: valid UTF-8.
Text EncodeUtf16(Text text, Kind kind, TextBuffer& out) {
  char* end = out.Reserve(2 * text.size() + 2);
  const auto put = [&](char32_t code) {
    const auto unit = static_cast<uint16_t>(code);
    Store(end, kind == Kind::kUtf16Little ? unit : __builtin_bswap16(unit));
    end += 2;
  };
  if (kind == Kind::kUtf16 && !text.empty()) put(kByteOrderMark);
  for (size_t i = 0; i < text.size();) {
    const char32_t code = NextCodePoint(text, i);
    if (code > 0xFFFF) put(0xD800 + ((code - 0x10000) >> 10));
    put(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  out.CommitTo(end);
  return out.Finish();
}

Partial<Text> DecodeUtf16(Text bytes, Kind kind, TextBuffer& out) {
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
    if (code == kSwappedMark) return kLeaveToJvm;  // Older JVMs replace it.
    if (code >> 10 == 0xD800 >> 10) {
      // Java replaces a first half together with whatever follows in place of the second.
      const char32_t second = i + 2 <= bytes.size() ? next() : (i = bytes.size(), 0);
      code = second >> 10 == 0xDC00 >> 10 ? 0x10000 + ((code & 0x3FF) << 10 | (second & 0x3FF))
                                          : kReplacement;
    } else if (code >> 10 == 0xDC00 >> 10) {
      code = kReplacement;
    }
    end = PutCodePoint(code, end);
  }
  out.CommitTo(i < bytes.size() ? PutCodePoint(kReplacement, end) : end);
  return out.Finish();
}

Partial<Text> EncodeByTable(Text text, CharacterTable& table, Host& host, TextBuffer& out) {
  if (table.Map(text, 0, host, out) < text.size()) return kLeaveToJvm;
  return out.Finish();
}

// The table has an entry for each byte, and each pair of bytes, that is a character.
Partial<Text> DecodeByTable(Text bytes, CharacterTable& table, Host& host, TextBuffer& out) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    const char32_t first = static_cast<uint8_t>(bytes[i]);
    CharacterTable::Entry entry = table.At(first, host);
    if (entry.size() == 0 && first != 0 && ++i < bytes.size()) {
      entry = table.At(first << 8 | static_cast<uint8_t>(bytes[i]), host);
    }
    if (entry.size() == 0) return kLeaveToJvm;
    entry.AppendTo(out);
  }
  return out.Finish();
}

template <bool kEncode>
void Convert(KernelCall& call, Charsets& charsets) {
  TextBuffer out(call.arena);
  const bool one_name = call.operands[1].is_scalar();
  Charset* charset = nullptr;
  ApplyToRows(call, [&](Text bytes, Text name) -> Partial<Text> {
    if (charset == nullptr || !one_name) charset = charsets.Find(name, call.host);
    if (charset == nullptr) return kLeaveToJvm;
    const Kind kind = charset->kind;
    if ((kind == Kind::kUtf8 || kind == Kind::kAsciiAndTable) && IsAscii(bytes)) return bytes;
    if (kEncode || kind == Kind::kUtf8) bytes = RepairUtf8(bytes, call.arena);
    if (kind == Kind::kUtf8) return bytes;
    out.Truncate(0);
    if (kind == Kind::kTable || kind == Kind::kAsciiAndTable) {
      return (kEncode ? EncodeByTable : DecodeByTable)(bytes, charset->table, call.host, out);
    }
    return kEncode ? EncodeUtf16(bytes, kind, out) : DecodeUtf16(bytes, kind, out);
  });
}

MaybeBinding BindEncode(const CallSite& site) {
  if (!TakesTexts(site)) return std::nullopt;
  return BindWithState(Convert<true>, kDefersFailures, Charsets("text/encode/"));
}

MaybeBinding BindDecode(const CallSite& site) {
  if (!site.operand_type(0).is_binary() || !site.operand_type(1).is_text()) return std::nullopt;
  return BindWithState(Convert<false>, {.can_fail = true, .can_defer = true, .java_objects = true},
                       Charsets("text/decode/"));
}

}  // namespace

void RegisterCharsets(FunctionRegistry& registry) {
  registry.Add("ENCODE", 2, BindEncode);
  registry.Add("DECODE", 2, BindDecode);
}

}  // namespace millrace
