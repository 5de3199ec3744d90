// Flink's generated code writes a NOT NULL field without asking whether it is NULL. It then holds
// -1, FALSE or '', or a null reference, which stays NULL.
#pragma once

#include <cstdint>

#include "core/arena.h"
#include "core/column.h"
#include "core/type.h"

namespace millrace {

// The column after such code has copied it into a field of this type. `references` may mark
// the rows at which a text's NULL is a null reference.
Column AsWritten(const Column& column, const Type& type, uint32_t size, Arena& arena,
                 const uint8_t* references = nullptr);

}  // namespace millrace
