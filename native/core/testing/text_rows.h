// Batches written as text, for tests: "+I 1, 'a', NULL, (2, 1.50)". The kind may be left out.
// A decimal has its type's scale, a timestamp is milliseconds with an optional ":nanos", a row is
// in brackets, and all bytes are in quotes. "@5" at the end is the record's timestamp.
#pragma once

#include <string>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/type.h"

namespace millrace {

Batch ParseRows(const Type& row_type, const std::vector<std::string>& rows, Arena& arena);
std::vector<std::string> FormatRows(const Type& row_type, const Batch& batch);

}  // namespace millrace
