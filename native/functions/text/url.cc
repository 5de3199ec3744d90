#include "functions/text/url.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "functions/ascii.h"
#include "functions/text/byte_search.h"
#include "functions/text/radix_encodings.h"

namespace millrace {
namespace {

using Text = std::string_view;

// The parts in which all versions of Java accept a byte.
enum Part : uint8_t { kProtocol = 1, kHost = 2, kUserInfo = 4, kDigits = 8, kSomePort = 16 };

constexpr auto kAccepting = [] {
  std::array<uint8_t, 256> parts{};
  const auto add = [&](Text bytes, int more) {
    for (const char byte : bytes) parts[static_cast<uint8_t>(byte)] |= more;
  };
  constexpr int kAnywhere = kProtocol | kHost | kUserInfo;
  add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.", kAnywhere);
  add("0123456789", kAnywhere | kDigits | kSomePort);
  add("+-", kAnywhere | kSomePort);
  add("!$%&'()*,;=_~", kHost | kUserInfo);
  add(": \"<>^`{|}", kUserInfo);
  for (size_t byte = 0x80; byte < parts.size(); ++byte) parts[byte] = kAnywhere | kSomePort;
  // Among the characters that these begin are some that normalize to a delimiter.
  parts[0xE2] = parts[0xEF] = kProtocol | kUserInfo | kSomePort;
  return parts;
}();

bool FitsIn(Part part, Text text) {
  uint8_t common = part;
  for (const char byte : text) common &= kAccepting[static_cast<uint8_t>(byte)];
  return common != 0;
}

// Groups of up to four digits alone: no zone, and no IPv4 address at the end.
bool IsPlainIpv6(Text address) {
  const auto count_groups = [](Text groups) {
    constexpr size_t kTooMany = 9;
    if (groups.empty()) return size_t{0};
    size_t count = 1;
    size_t digits = 0;
    for (const char byte : groups) {
      if (byte == ':' ? digits == 0 : digits == 4 || HexDigitValue(byte) < 0) return kTooMany;
      count += byte == ':' ? 1 : 0;
      digits = byte == ':' ? 0 : digits + 1;
    }
    return digits == 0 ? kTooMany : count;
  };
  const size_t gap = address.find("::");
  if (gap == Text::npos) return count_groups(address) == 8;
  return count_groups(address.substr(0, gap)) + count_groups(address.substr(gap + 2)) < 8;
}

UrlVerdict ParseAuthority(Text authority, UrlParts& parts) {
  parts.authority = parts.host = authority;
  if (FitsIn(kHost, authority)) return UrlVerdict::kValid;
  Text rest = authority;
  if (const size_t at = rest.find('@'); at != Text::npos) {
    parts.user_info = rest.substr(0, at);
    if (!FitsIn(kUserInfo, *parts.user_info)) return UrlVerdict::kUnsure;
    rest.remove_prefix(at + 1);
    if (rest.find('@') != Text::npos) return UrlVerdict::kUnsure;
  }
  if (rest.starts_with('[')) {
    const size_t end = rest.find(']');
    if (end == Text::npos) return UrlVerdict::kMalformed;
    if (!IsPlainIpv6(rest.substr(1, end - 1))) return UrlVerdict::kUnsure;
    parts.host = rest.substr(0, end + 1);
  } else {
    parts.host = rest.substr(0, rest.find(':'));
    if (!FitsIn(kHost, parts.host)) return UrlVerdict::kUnsure;
  }
  rest.remove_prefix(parts.host.size());
  if (rest.empty()) return UrlVerdict::kValid;
  const Text port = rest.substr(1);
  if (rest[0] != ':' || !FitsIn(kSomePort, port)) return UrlVerdict::kMalformed;
  return port.size() < 10 && FitsIn(kDigits, port) ? UrlVerdict::kValid : UrlVerdict::kUnsure;
}

// Cuts `text` at the first `delimiter`, and returns what follows that.
std::optional<Text> CutOff(Text& text, Text delimiter) {
  const size_t at = FindText(text, delimiter);
  if (at == Text::npos) return std::nullopt;
  const Text tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

}  // namespace

UrlProtocol SplitUrlProtocol(Text url) {
  url = WithoutOuterBlanks(url);
  if (url.size() >= 4 && url[3] == ':' && (url[0] | 0x20) == 'u' && (url[1] | 0x20) == 'r' &&
      (url[2] | 0x20) == 'l') {
    url.remove_prefix(4);
  }
  size_t end = 0;
  while (end < url.size() && FitsIn(kProtocol, url.substr(end, 1))) ++end;
  if (end == url.size() || url[end] != ':' || static_cast<uint8_t>(url[0]) < 'A') return {};
  return {url.substr(0, end), url.substr(end + 1)};
}

UrlVerdict ParseUrlAfterProtocol(Text rest, UrlParts& parts) {
  parts.fragment = CutOff(rest, "#");
  parts.file = rest;
  parts.query = CutOff(rest, "?");
  parts.path = rest;
  parts.host = "";
  if (!rest.starts_with("//") || rest.starts_with("////")) return UrlVerdict::kValid;
  const size_t end = 2 + std::min(FindText(rest.substr(2), "/"), rest.size() - 2);
  parts.file.remove_prefix(end);
  parts.path.remove_prefix(end);
  return ParseAuthority(rest.substr(2, end - 2), parts);
}

std::optional<Text> UrlQueryValue(Text query, Text key) {
  while (query.size() > key.size()) {
    if (query[key.size()] == '=' && query.starts_with(key)) {
      query.remove_prefix(key.size() + 1);
      return query.substr(0, FindText(query, "&"));
    }
    const size_t next = FindText(query, "&");
    if (next == Text::npos) break;
    query.remove_prefix(next + 1);
  }
  return std::nullopt;
}

}  // namespace millrace
