// The digits, signs and blanks that Java's parsers know within ASCII.
#pragma once

#include <cstdint>
#include <string_view>

namespace millrace {

constexpr bool IsAsciiDigit(char c) { return c >= '0' && c <= '9'; }

// Removes a sign, and returns whether it was a minus.
inline bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

// As String.trim.
inline std::string_view WithoutOuterBlanks(std::string_view text) {
  while (!text.empty() && static_cast<uint8_t>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

}  // namespace millrace
