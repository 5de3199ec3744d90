// Measures a part of a pattern: how long its matches are, and how much of Java's stack they take.
#pragma once

#include <algorithm>
#include <cstddef>

#include "functions/pattern/regex_syntax.h"

namespace millrace {

inline constexpr size_t kAnyMatchSize = size_t{1} << 32;
// A stack of 1 MB holds about 8,000 of the matcher's calls in the interpreter, and more once
// compiled.
inline constexpr size_t kJavaFrames = 5000;

inline size_t CappedSize(size_t size) { return std::min(size, kAnyMatchSize); }

struct RegexShape {
  size_t least_length = 0;  // In characters.
  size_t most_size = 0;     // In bytes.
  size_t frames = 1;        // On Java's stack, with one iteration of each long loop.
  size_t frames_per_character = 0;
  bool has_choices = false;  // In Java's opinion, which overlooks those of \R.
  bool has_line_break = false;
  bool has_wide_set = false;  // One with surrogates, or with characters beyond them.
};

RegexShape Measure(const RegexNode& node);

// Whether Java can backtrack into the body of this repeat.
bool Recurses(const RegexNode& repeat, const RegexShape& body);

}  // namespace millrace
