// Converts the table of RowLists: each list is an entry of Flink's map from sort key to rows.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeRowListsMapping(const MirroredTable& table);

}  // namespace millrace
