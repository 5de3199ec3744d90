// What the running JVM makes of each character, since its Unicode version, locale and charsets
// decide. TextFacts.java answers with a page of 256 entries when one of them is first needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/host.h"
#include "core/unaligned.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace {

class CharacterTable {
 public:
  // Up to seven bytes, and in the last their number. None if only Java can tell.
  struct Entry {
    size_t size() const { return bits >> 56; }
    void AppendTo(TextBuffer& out) const {
      char* to = out.Reserve(sizeof(bits));
      Store(to, bits);
      out.CommitTo(to + size());
    }

    uint64_t bits;
  };

  explicit CharacterTable(std::string topic) : topic_(std::move(topic)) {}

  Entry At(char32_t code, Host& host) {
    const size_t page = code / kPageSize;
    if (page >= pages_.size() || pages_[page].empty()) [[unlikely]] {
      Fetch(page, host);
    }
    return Load<Entry>(pages_[page].data() + code % kPageSize * sizeof(Entry));
  }

  // Appends the entries of the characters from `offset` on, up to the first whose entry is empty.
  // Returns where that one is, or the text's size. Requires: valid UTF-8.
  size_t Map(std::string_view text, size_t offset, Host& host, TextBuffer& out);

 private:
  static constexpr size_t kPageSize = 256;

  void Fetch(size_t page, Host& host);

  std::string topic_;
  std::vector<std::string> pages_;
  size_t page_count_ = 0;
};

// The methods of java.lang.Character for a char. They know no character beyond U+FFFF.
class CharacterClasses {
 public:
  // Character.digit in base 16: -1 for what is not a digit.
  int Digit(char32_t code, Host& host) {
    return code > 0xFFFF ? -1 : static_cast<int8_t>(table_.At(code, host).bits);
  }
  bool IsLetter(char32_t code, Host& host) {
    return code <= 0xFFFF && (table_.At(code, host).bits & 0xFF00) != 0;
  }

 private:
  CharacterTable table_{"text/classes"};
};

}  // namespace millrace
