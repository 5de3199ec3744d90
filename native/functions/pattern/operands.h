// What LIKE, SIMILAR TO and the functions of regular expressions ask of their operands.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "functions/kernel.h"
#include "functions/text.h"

namespace millrace {

// Whether the first `count` operands are texts, as far as there are so many.
inline bool HasTextOperands(const CallSite& site, size_t count) {
  for (size_t i = 0; i < std::min(count, site.operands.size()); ++i) {
    if (!site.operand_type(i).is_text()) return false;
  }
  return true;
}

// Flink takes one UTF-16 unit other than NUL as an ESCAPE. Requires: valid UTF-8.
inline bool IsEscapeCharacter(std::string_view text) {
  return !text.empty() && text.size() < 4 && text.size() == CharSize(text[0]) && text[0] != '\0';
}

}  // namespace millrace
