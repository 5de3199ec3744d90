// Each JVM has its own version of Unicode, so classes and cases come from the one that runs the
// task. PatternFacts.java answers.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/host.h"
#include "functions/pattern/char_set.h"

namespace millrace {

// What a pattern for one character, such as \p{Lu}, matches. Empty if Java rejects it.
std::optional<CharSet> AskCharacters(Host& host, std::string_view pattern);

struct CaseMapping {
  char32_t code;
  char32_t upper;
  char32_t folded;  // The lower case of `upper`.
};

// Of all characters that change, in ascending order.
std::vector<CaseMapping> AskCaseMappings(Host& host);

}  // namespace millrace
