// Flink's map from each session to the window that is its home. The table's layout is in
// operators/window/session_format.h.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeSessionsMapping(const MirroredTable& table);

}  // namespace millrace
