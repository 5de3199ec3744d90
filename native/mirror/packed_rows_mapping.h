// The mapping of a value that is a list of rows: one blob of rows as AppendPacked writes them.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakePackedRowsMapping(const MirroredTable& table);

}  // namespace millrace
