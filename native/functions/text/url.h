// The parts of a URL, as java.net.URL finds them.
#pragma once

#include <optional>
#include <string_view>

namespace millrace {

// Views into the URL's text.
struct UrlParts {
  std::optional<std::string_view> authority;
  std::optional<std::string_view> user_info;
  std::string_view host;
  std::string_view path;
  std::optional<std::string_view> query;
  std::string_view file;  // The path and the query.
  std::optional<std::string_view> fragment;
};

struct UrlProtocol {
  std::string_view name;  // As it is written. Empty if there is none, which Java refuses.
  std::string_view rest;  // What follows its colon.
};

// What only some versions of Java accept is unsure.
enum class UrlVerdict { kValid, kMalformed, kUnsure };

UrlProtocol SplitUrlProtocol(std::string_view url);

// For a protocol whose handler parses as most do. Requires: valid UTF-8.
UrlVerdict ParseUrlAfterProtocol(std::string_view rest, UrlParts& parts);

// The value of the first `key=` that begins the query or follows an ampersand.
std::optional<std::string_view> UrlQueryValue(std::string_view query, std::string_view key);

}  // namespace millrace
