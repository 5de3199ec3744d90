// Writes ARRAY and MAP values, of any number of elements.
// Flink counterparts: ArrayDataSerializer.toBinaryArray and MapDataSerializer.toBinaryMap. As
// there, padding is zero and all NaNs become one. A value of more than 2 GiB throws UserError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/array_elements.h"
#include "core/column.h"
#include "core/datum.h"
#include "core/type.h"

namespace millrace {

// Fills `to` with the first rows of a column. Only rows of a ROW column take memory, as they are
// encoded. Requires: all those rows hold a value or a NULL, and no junk.
void GetDatums(const Type& type, const Column& column, std::span<Datum> to, Arena& arena);

size_t EncodedArraySize(ElementForm form, std::span<const Datum> elements);
// Requires: `to` has EncodedArraySize bytes.
void WriteArray(ElementForm form, std::span<const Datum> elements, char* to);

std::string_view EncodeArray(ElementForm form, std::span<const Datum> elements, Arena& arena);
std::string_view EncodeArray(const Type& element, const Column& elements, uint32_t size,
                             Arena& arena);
// Of texts or binaries, none of them NULL.
std::string_view EncodeArray(std::span<const std::string_view> strings, Arena& arena);

// Of two arrays of equal size.
std::string_view EncodeMap(std::string_view keys, std::string_view values, Arena& arena);

// Writes what BigInteger.toByteArray gives, at most 16 bytes, and returns its length.
size_t WriteUnscaled(Int128 value, char* to);

}  // namespace millrace
