// The rows that an aggregation gives for some keys and windows.
#pragma once

#include <cstdint>
#include <span>

#include "operators/window/slicing.h"
#include "state/key.h"

namespace millrace {

struct WindowBounds {
  std::span<const int64_t> starts;
  std::span<const int64_t> ends;
};

// The key's fields, the results and the properties. `windows` has the zone.
Batch WindowRows(const Type& key_type, std::span<const Key> keys, std::span<const Column> results,
                 std::span<const WindowProperty> properties, WindowBounds bounds,
                 const Slicing& windows, Arena& arena);

}  // namespace millrace
