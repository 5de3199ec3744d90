// The mapping of a list of OpaqueStates, which is a map from sequence numbers.
#pragma once

#include <memory>

#include "mirror/mapping.h"

namespace millrace {

std::unique_ptr<Mapping> MakeOpaqueListMapping();

}  // namespace millrace
