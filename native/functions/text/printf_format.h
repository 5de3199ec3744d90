// The format strings of java.util.Formatter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace millrace {

// Java throws on a refused format or argument, which PRINTF turns into NULL.
enum class PrintfOutcome { kDone, kRefused, kLeftToJvm };

struct PrintfSpecifier {
  // In the order of "-#+ 0,(<".
  enum Flag : uint8_t {
    kLeft = 1,
    kAlternate = 2,
    kPlus = 4,
    kSpace = 8,
    kZeros = 16,
    kGroups = 32,
    kParentheses = 64,
    kPrevious = 128,
  };

  bool Has(int any) const { return (flags & any) != 0; }

  std::string_view text;  // Is printed first.
  char conversion = 0;    // In lower case. 0 if there is only the text.
  bool upper = false;
  uint8_t flags = 0;
  int width = -1;
  int precision = -1;
  size_t argument = 0;
};

// Leaves to the JVM dates, huge widths, and what its versions disagree on.
PrintfOutcome ParsePrintfFormat(std::string_view format, size_t argument_count,
                                std::vector<PrintfSpecifier>& specifiers);

}  // namespace millrace
