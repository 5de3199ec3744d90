// The mapping of TimedRows.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeTimedRowsMapping(const MirroredTable& table);

}  // namespace millrace
