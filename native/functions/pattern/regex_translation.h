// Writes a pattern's tree in PCRE2's syntax. Classes, cases and line terminators are spelled out,
// so that nothing rests on PCRE2's idea of them.
#pragma once

#include <optional>
#include <string>

#include "functions/pattern/regex_analysis.h"
#include "functions/pattern/regex_syntax.h"

namespace millrace {

// The result is for PCRE2_DOTALL, and for PCRE2_UTF unless it is only to search `ascii` texts. Of
// the groups, it captures just `captured`, in their order. An Anchor that PCRE2 lacks becomes the
// callout of its number. Empty if the result would be too large.
// Requires: AnalyzeRegex supports the tree; `captured` includes the referenced groups.
std::optional<std::string> TranslateRegex(const RegexTree& tree, const GroupSet& captured,
                                          bool ascii);

// The number that a captured group has in the translation.
uint32_t TranslatedGroup(const GroupSet& captured, uint32_t group);

}  // namespace millrace
