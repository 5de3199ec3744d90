// Flink puts the entries of many maps into a java.util.HashMap, whose order then shows in results.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"
#include "core/datum.h"
#include "core/type.h"

namespace millrace {

// BinaryStringData.hashCode.
uint32_t StringDataHash(std::string_view bytes);
// String.hashCode. Requires: `text` is valid UTF-8.
uint32_t JavaStringHash(std::string_view text);
// The hashCode of Flink's internal object. Requires: a number, a boolean, a time or a text.
uint32_t JavaHashCode(const Type& type, const Datum& value);

// Puts `keys` one by one into a map that was made with `capacity`. Gives, in the map's order, where
// each key last occurs; or nothing if so many collide that Java would have built a tree.
std::optional<Selection> JavaHashMapOrder(std::span<const std::string_view> keys,
                                          uint32_t (*hash)(std::string_view), Arena& arena,
                                          uint32_t capacity = 16);
// The same for Flink's internal objects of a type without parts, and NULLs. Byte arrays all differ,
// and Java leaves their order open.
std::optional<Selection> JavaHashMapOrder(const Type& type, std::span<const Datum> keys,
                                          Arena& arena);

}  // namespace millrace
