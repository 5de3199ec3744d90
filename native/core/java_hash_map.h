// Flink puts the entries of many maps into a java.util.HashMap, whose order then shows in results.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"

namespace millrace {

// BinaryStringData.hashCode.
uint32_t StringDataHash(std::string_view bytes);
// String.hashCode. Requires: `text` is valid UTF-8.
uint32_t JavaStringHash(std::string_view text);

// Puts `keys` one by one into a map that was made with `capacity`. Gives, in the map's order, where
// each key last occurs; or nothing if so many collide that Java would have built a tree.
std::optional<Selection> JavaHashMapOrder(std::span<const std::string_view> keys,
                                          uint32_t (*hash)(std::string_view), Arena& arena,
                                          uint32_t capacity = 16);

}  // namespace millrace
