// ENCODE and DECODE. Flink counterparts: String.getBytes and new String, with a charset's name.
// The JVM resolves names, and gives the tables of the charsets that are not Unicode's own.
#include <optional>
#include <string>
#include <vector>

#include "functions/text.h"
#include "functions/text/character_table.h"
#include "functions/text/charset_coding.h"
#include "functions/text/families.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

using Kind = CharsetKind;

struct Charset {
  std::string name;
  Kind kind;
  CharacterTable table;
};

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

template <bool kEncode>
void Convert(KernelCall& call, Charsets& charsets) {
  TextBuffer out(call.arena);
  const bool one_name = call.operands[1].is_scalar();
  Charset* charset = nullptr;
  ApplyToRows(call, [&](Text bytes, Text name) -> Partial<Text> {
    if (charset == nullptr || !one_name) charset = charsets.Find(name, call.host);
    if (charset == nullptr) return kLeaveToJvm;
    const Kind kind = charset->kind;
    if (kind == Kind::kUtf8) return IsAscii(bytes) ? bytes : RepairUtf8(bytes, call.arena);
    const auto entry_at = [&](char32_t code) { return charset->table.At(code, call.host); };
    const std::optional<Text> converted = kEncode
                                              ? EncodeText(bytes, kind, entry_at, call.arena, out)
                                              : DecodeText(bytes, kind, entry_at, out);
    if (!converted) return kLeaveToJvm;
    return *converted;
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
