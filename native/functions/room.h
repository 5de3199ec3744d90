// The memory that one evaluation may take for results which their operands' sizes do not bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "functions/kernel.h"

namespace millrace {

// Throws NoRoom if there is too little left.
inline void SpendRoom(const KernelCall& call, size_t bytes) {
  if (bytes > std::numeric_limits<int32_t>::max()) throw NoRoom();
  if (call.scope == nullptr) return;
  if (bytes > call.scope->room) throw NoRoom();
  call.scope->room -= bytes;
}

}  // namespace millrace
