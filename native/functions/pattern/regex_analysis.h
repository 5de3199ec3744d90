// Says how far Java's matcher is the plain backtracking over characters that PCRE2's is. It departs
// from that in four ways, and where one could show, the JVM has to do the work:
// - It does not undo captures when it backtracks over a look-around, an atomic group, or a loop
//   whose body has no choices.
// - It works on UTF-16, and may begin a match or a look-behind between two surrogates.
// - It ends a counted loop at the first iteration that matches nothing.
// - It recurses for each iteration of a group that has choices, until its stack overflows.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

#include "functions/pattern/regex_literal.h"
#include "functions/pattern/regex_shape.h"
#include "functions/pattern/regex_syntax.h"

namespace millrace {

using GroupSet = std::bitset<RegexTree::kMaxGroups + 1>;

struct RegexTraits {
  bool supported = true;
  GroupSet exact_groups;  // Those that capture the same in both.
  GroupSet referenced_groups;
  size_t max_text_size = kAnyMatchSize;  // In bytes. Java's stack is sure to last that long.
  bool needs_ascii = false;
  bool needs_bmp = false;  // No character of the text may take two UTF-16 units.
  // A search that begins between two surrogates may match there.
  bool matches_amid_character = false;
  bool has_word_boundary = false;
  bool has_look_ahead = false;  // A positive one.

  RegexLiteral literal;
};

// Requires: the tree's status is kSupported.
RegexTraits AnalyzeRegex(const RegexTree& tree, int java_version);

}  // namespace millrace
