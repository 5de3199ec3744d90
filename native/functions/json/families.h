// The kernels of JSON and VARIANT, a file each.
#pragma once

#include "functions/registry.h"

namespace millrace {}  // namespace millrace
