#include "functions/pattern/word_boundaries.h"

#include "functions/pattern/unicode_facts.h"
#include "functions/text.h"

namespace millrace {
namespace {

CharSet Ask(Host& host, std::string_view pattern) {
  return AskCharacters(host, pattern).value_or(CharSet());
}

char32_t CodePointAt(std::string_view text, size_t offset) { return NextCodePoint(text, offset); }

size_t StepBack(std::string_view text, size_t offset) {
  do {
    --offset;
  } while (IsContinuation(text[offset]));
  return offset;
}

}  // namespace

WordBoundaries::WordBoundaries(Host& host)
    : letters_and_digits_(Ask(host, "\\p{javaLetterOrDigit}")),
      marks_(Ask(host, "\\p{Mn}")),
      word_(host.jvm().feature_version < 19 ? letters_and_digits_
                                            : letters_and_digits_.Intersection({0, 0x7F})),
      unicode_word_(Ask(host, "(?U)\\w")) {
  word_.Add('_');
}

bool WordBoundaries::IsAt(std::string_view text, size_t offset, bool unicode) const {
  const auto in_word = [&](size_t at) {
    const char32_t code = CodePointAt(text, at);
    return (unicode ? unicode_word_ : word_).Has(code) ||
           (code >= 0x80 && marks_.Has(code) && FollowsBase(text, offset));
  };
  return (offset > 0 && in_word(StepBack(text, offset))) !=
         (offset < text.size() && in_word(offset));
}

// Java steps back by UTF-16 units here, so it never sees a character that takes two.
bool WordBoundaries::FollowsBase(std::string_view text, size_t offset) const {
  while (offset > 0) {
    offset = StepBack(text, offset);
    const char32_t code = CodePointAt(text, offset);
    if (code > 0xFFFF) return false;
    if (!marks_.Has(code)) return letters_and_digits_.Has(code);
  }
  return false;
}

}  // namespace millrace
