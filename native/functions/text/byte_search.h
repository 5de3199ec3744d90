// Searches short texts with few branches. The library's memchr and find pay a call and a wrong
// prediction per hit, which is most of the cost for a URL. Nothing here reads outside its text.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace millrace {

// The same as text.find(wanted).
size_t FindText(std::string_view text, std::string_view wanted);

// What follows separator number `index`, up to the next; the first piece has index 0.
// Requires: `separator` is not empty.
std::optional<std::string_view> FindPiece(std::string_view text, std::string_view separator,
                                          size_t index);

}  // namespace millrace
