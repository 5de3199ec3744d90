// The bytes of one ARRAY or MAP value, from a column of its elements.
// Flink counterparts: ArrayDataSerializer.toBinaryArray and MapDataSerializer.toBinaryMap.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/arena.h"
#include "core/column.h"
#include "core/type.h"

namespace millrace {

// `wrapper` is the type of a row whose only field has the elements' type.
std::string_view EncodeArray(const Type& wrapper, const Column& elements, uint32_t size,
                             Arena& arena);

// Flink's decoders put a map's entries into a java.util.HashMap, whose order then shows in results.
// Gives that order for text keys put in one by one; or nothing if a key repeats, or if so many
// collide that Java would have built a tree.
std::optional<Selection> JavaHashMapOrder(const std::string_view* keys, uint32_t size,
                                          Arena& arena);

// Of two results of EncodeArray.
std::string_view EncodeMap(std::string_view keys, std::string_view values, Arena& arena);

}  // namespace millrace
