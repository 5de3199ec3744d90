// Digits of base 64 to bytes. Java counterpart: Base64.getDecoder.
#pragma once

#include <optional>
#include <string_view>

#include "core/arena.h"

namespace millrace {

inline constexpr std::string_view kBase64Alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Padding is optional, but must be whole. Empty for anything else, on which Java throws.
std::optional<std::string_view> ReadBase64(std::string_view digits, Arena& arena);

}  // namespace millrace
