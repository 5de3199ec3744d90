// Finds the longest run of literal characters on every path of a pattern, for a search to skip to.
#pragma once

#include <cstddef>
#include <string>

#include "functions/pattern/regex_syntax.h"

namespace millrace {

struct RegexLiteral {
  bool anchored = false;  // The pattern matches only at the start of the text.
  // Every match contains this, at most `max_lead` bytes after its start. May be empty.
  std::string required;
  size_t max_lead = 0;
  bool is_whole = false;  // The pattern is `required`, and no more.
};

RegexLiteral FindLiteral(const RegexNode& root);

}  // namespace millrace
