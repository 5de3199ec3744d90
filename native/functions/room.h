// The memory that one evaluation may take for results which their operands' sizes do not bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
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

// For so many elements of arrays or maps, taken apart and put together again.
inline void SpendRoomOnElements(const KernelCall& call, size_t count) {
  constexpr size_t kBytesPerElement = 64;
  SpendRoom(call, count * kBytesPerElement);
}

// For a kernel that spends room on all its rows at once, and so fails at the first.
template <typename Body>
void RunWithinRoom(KernelCall& call, Body body) {
  try {
    body();
  } catch (const NoRoom&) {
    call.Begin();
    call.Fail(call.rows.front(), std::current_exception());
  }
}

}  // namespace millrace
