// The mapping of RankedRowsMirror.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeRankedRowsMapping(const MirroredTable& table);

}  // namespace millrace
