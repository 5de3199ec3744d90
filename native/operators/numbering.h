// The distinct handles of a batch, numbered in the order of their first rows.
#pragma once

#include <cstdint>
#include <span>

#include "core/arena.h"
#include "core/column.h"

namespace millrace {

struct Numbering {
  template <typename Handle>
  static Numbering Of(std::span<Handle*> handles, Arena& arena) {
    return OfAddresses({reinterpret_cast<const void* const*>(handles.data()), handles.size()},
                       arena);
  }
  static Numbering OfAddresses(std::span<const void* const> handles, Arena& arena);

  uint32_t count() const { return static_cast<uint32_t>(first_rows.size()); }

  std::span<uint32_t> numbers;  // Of each row.
  Selection first_rows;         // Of each number.
};

}  // namespace millrace
