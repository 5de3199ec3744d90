// The mapping of a table whose every entry is one of Flink's.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeEntryMapping(const MirroredTable& table);

}  // namespace millrace
