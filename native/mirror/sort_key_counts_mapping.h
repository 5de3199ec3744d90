// Converts the table of SortKeyCounts: a key's members are one value of Flink's, a sorted map.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeSortKeyCountsMapping(const MirroredTable& table);

}  // namespace millrace
