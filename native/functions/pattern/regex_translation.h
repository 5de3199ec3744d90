// Rewrites a java.util.regex pattern for PCRE2, if it lies in a subset where both find the same
// match and groups in any valid UTF-8: literals, `.`, ASCII classes, \d \s \w and their opposites,
// ^ and $, groups, alternatives, greedy and lazy repetition of one character, and optional groups.
// Repeated groups are left out: the engines differ in what those capture, and Java's may overflow
// its stack on them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace millrace {

struct TranslatedRegex {
  std::string pattern;  // For PCRE2_UTF.
  int group_count = 0;
  // ASCII that every match contains, at most `max_lead` bytes after its start. May be empty.
  std::string required;
  size_t max_lead = 0;
};

std::optional<TranslatedRegex> TranslateRegex(std::string_view java_pattern);

}  // namespace millrace
