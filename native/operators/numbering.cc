// Numbers handles through a hash table that lasts for one batch.
#include "operators/numbering.h"

#include <bit>

#include "state/key.h"

namespace millrace {

Numbering Numbering::OfAddresses(std::span<const void* const> handles, Arena& arena) {
  const size_t mask = std::bit_ceil(4 * handles.size()) - 1;
  auto* slots = arena.AllocateZeroed<uint16_t>(mask + 1);  // 1 more than a handle's first row.
  auto* numbers = arena.Allocate<uint32_t>(handles.size());
  auto* first_rows = arena.Allocate<uint32_t>(handles.size());
  uint32_t count = 0;
  for (uint32_t row = 0; row < handles.size(); ++row) {
    size_t slot = MixHash(0, reinterpret_cast<uintptr_t>(handles[row])) & mask;
    while (slots[slot] != 0 && handles[slots[slot] - 1] != handles[row]) slot = (slot + 1) & mask;
    if (slots[slot] == 0) {
      slots[slot] = static_cast<uint16_t>(row + 1);
      first_rows[count] = row;
      numbers[row] = count++;
    } else {
      numbers[row] = numbers[slots[slot] - 1];
    }
  }
  return {{numbers, handles.size()}, {first_rows, count}};
}

}  // namespace millrace
