// The mapping of a value that OrderedIds has packed.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeOrderedIdsMapping(const MirroredTable& table);

}  // namespace millrace
