// Java's \b in a text that is not ASCII. Before version 19, any letter or digit was part of a word;
// now only those of \w are. In either, a non-spacing mark is one if it follows a letter or a digit.
#pragma once

#include <cstddef>
#include <string_view>

#include "core/host.h"
#include "functions/pattern/char_set.h"

namespace millrace {

class WordBoundaries {
 public:
  explicit WordBoundaries(Host& host);

  // `unicode` is the flag (?U). Requires: valid UTF-8; `offset` is not within a character.
  bool IsAt(std::string_view text, size_t offset, bool unicode) const;

 private:
  bool FollowsBase(std::string_view text, size_t offset) const;

  CharSet letters_and_digits_;
  CharSet marks_;
  CharSet word_;
  CharSet unicode_word_;
};

}  // namespace millrace
