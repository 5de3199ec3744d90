// PARSE_URL, URL_ENCODE and URL_DECODE.
// Flink counterparts: SqlFunctionUtils.parseUrl, and Java's URLEncoder and URLDecoder.
#include <array>
#include <functional>
#include <map>
#include <string>

#include "functions/text.h"
#include "functions/text/character_table.h"
#include "functions/text/families.h"
#include "functions/text/radix_encodings.h"
#include "functions/text/url.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

// Which protocols the JVM has a handler for. A deployment may add its own.
class Protocols {
 public:
  bool IsUnknown(Text name, Host& host) {
    constexpr size_t kLongestName = 200;
    constexpr size_t kMostNames = 256;
    auto found = unknown_.find(name);
    if (found != unknown_.end()) return found->second;
    const bool unknown = host.AskJvm("text/protocol", name).empty();
    if (unknown_.size() == kMostNames) unknown_.clear();
    if (name.size() <= kLongestName) unknown_.emplace(name, unknown);
    return unknown;
  }

 private:
  std::map<std::string, bool, std::less<>> unknown_;
};

// In lower case, or empty if its handler may have a syntax of its own.
Text OrdinaryProtocol(Text name) {
  for (const Text ordinary : {Text("https"), Text("http"), Text("ftp"), Text("file")}) {
    if (std::ranges::equal(name, ordinary, {}, [](char letter) { return letter | 0x20; })) {
      return ordinary;
    }
  }
  return {};
}

enum class UrlPart { kHost, kPath, kQuery, kRef, kProtocol, kFile, kAuthority, kUserInfo, kNone };

UrlPart PartNamed(Text name) {
  static constexpr std::array<Text, 8> kNames = {"HOST",     "PATH", "QUERY",     "REF",
                                                 "PROTOCOL", "FILE", "AUTHORITY", "USERINFO"};
  return static_cast<UrlPart>(std::ranges::find(kNames, name) - kNames.begin());
}

Partial<Text> PartOfUrl(KernelCall& call, Protocols& protocols, Text url, UrlPart part) {
  if (part == UrlPart::kNone) return std::nullopt;
  const auto [name, rest] = SplitUrlProtocol(RepairUtf8(url, call.arena));
  const Text protocol = OrdinaryProtocol(name);
  if (protocol.empty()) {
    if (name.empty() || protocols.IsUnknown(name, call.host)) return std::nullopt;
    return kLeaveToJvm;
  }
  UrlParts parts;
  const UrlVerdict verdict = ParseUrlAfterProtocol(rest, parts);
  if (verdict == UrlVerdict::kMalformed) return std::nullopt;
  if (verdict == UrlVerdict::kUnsure) return kLeaveToJvm;
  switch (part) {
    case UrlPart::kHost:
      return parts.host;
    case UrlPart::kPath:
      return parts.path;
    case UrlPart::kQuery:
      return parts.query;
    case UrlPart::kRef:
      return parts.fragment;
    case UrlPart::kFile:
      return parts.file;
    case UrlPart::kAuthority:
      return parts.authority;
    case UrlPart::kUserInfo:
      return parts.user_info;
    default:
      return protocol;
  }
}

void ParseUrl(KernelCall& call, Protocols& protocols) {
  if (call.operands.size() == 2) {
    const bool one_part = call.operands[1].is_scalar();
    UrlPart part = UrlPart::kNone;
    return ApplyToRows(call, [&](Text url, Text name) {
      if (part == UrlPart::kNone || !one_part) part = PartNamed(name);
      return PartOfUrl(call, protocols, url, part);
    });
  }
  ApplyToRows(call, [&](Text url, Text part, Text key) -> Partial<Text> {
    if (part != "QUERY") return std::nullopt;
    const Partial<Text> query = PartOfUrl(call, protocols, url, UrlPart::kQuery);
    return query.value ? UrlQueryValue(*query.value, RepairUtf8(key, call.arena)) : query;
  });
}

MaybeBinding BindParseUrl(const CallSite& site) {
  if (!TakesTexts(site)) return std::nullopt;
  return BindWithState(ParseUrl, {.can_defer = true, .java_objects = true});
}

// What each byte becomes: up to three bytes, and in the fourth their number.
constexpr auto kEscapes = [] {
  constexpr Text kDigits = "0123456789ABCDEF";
  std::array<uint32_t, 256> escapes{};
  for (size_t i = 0; i < escapes.size(); ++i) {
    escapes[i] = '%' | kDigits[i / 16] << 8 | kDigits[i % 16] << 16 | 3 << 24;
  }
  for (const char kept :
       Text("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.*")) {
    escapes[kept] = kept | 1 << 24;
  }
  escapes[' '] = '+' | 1 << 24;
  return escapes;
}();

void UrlEncode(KernelCall& call) {
  TextBuffer out(call.arena);
  ApplyToRows(call, [&](Text bytes) {
    constexpr size_t kStride = 1024;
    const Text text = RepairUtf8(bytes, call.arena);
    for (size_t start = 0; start < text.size(); start += kStride) {
      const Text stretch = text.substr(start, kStride);
      char* end = out.Reserve(3 * stretch.size() + 1);
      for (const char byte : stretch) {
        const uint32_t escape = kEscapes[static_cast<uint8_t>(byte)];
        Store(end, escape);
        end += escape >> 24;
      }
      out.CommitTo(end);
    }
    return out.Finish();
  });
}

// Older JVMs read an escape with Integer.parseInt, which takes a sign and the digits of any script.
bool MayBeAnEscape(Text text, CharacterClasses& classes, Host& host) {
  size_t offset = 0;
  const auto digit = [&] {
    return offset < text.size() && classes.Digit(NextCodePoint(text, offset), host) >= 0;
  };
  return (digit() || text.starts_with('+') || text.starts_with('-')) && digit();
}

void UrlDecode(KernelCall& call, CharacterClasses& classes) {
  ApplyToRows(call, [&](Text bytes) -> Partial<Text> {
    const Text text = RepairUtf8(bytes, call.arena);
    char* const begin = call.arena.Allocate<char>(text.size());
    char* end = begin;
    int escaped = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] != '%') {
        *end++ = text[i] == '+' ? ' ' : text[i];
        continue;
      }
      if (i + 2 >= text.size()) return std::nullopt;
      const int high = HexDigitValue(text[i + 1]);
      const int low = HexDigitValue(text[i + 2]);
      if ((high | low) < 0) {
        if (MayBeAnEscape(text.substr(i + 1), classes, call.host)) return kLeaveToJvm;
        return std::nullopt;
      }
      *end++ = static_cast<char>(high * 16 + low);
      escaped |= high;
      i += 2;
    }
    return escaped < 8 ? Text(begin, end) : RepairUtf8({begin, end}, call.arena);
  });
}

MaybeBinding BindUrlDecode(const CallSite& site) {
  if (!TakesTexts(site)) return std::nullopt;
  return BindWithState(UrlDecode, {.can_defer = true, .java_objects = true});
}

}  // namespace

void RegisterUrlFunctions(FunctionRegistry& registry) {
  constexpr KernelTraits kEncodes{.java_objects = true};
  registry.Add("PARSE_URL", 2, 3, BindParseUrl);
  registry.Add("URL_ENCODE", 1, BindTexts<UrlEncode, kEncodes>);
  registry.Add("URL_DECODE", 1, BindUrlDecode);
}

}  // namespace millrace
