// Takes a batch apart into the values and levels of each leaf, a whole column at a time.
#pragma once

#include <cstdint>
#include <functional>

#include "columnar/writing/plain_values.h"
#include "columnar/writing/write_spec.h"
#include "core/arena.h"
#include "core/batch.h"

namespace millrace::writing {

// An entry for each value, each NULL and each empty collection.
struct Levels {
  // In place of the definition level of an entry that has a value.
  static constexpr uint8_t kPresent = 255;

  uint32_t size = 0;
  const uint8_t* repetition = nullptr;  // Or nullptr outside collections.
  const uint8_t* definition = nullptr;  // Or nullptr if all have values.
};

using LeafVisitor = std::function<void(int leaf, const Levels&, const Values&)>;

// Throws UserError for a NULL where the schema allows none.
void Shred(const WriteSpec& spec, const Batch& batch, Arena& arena, const LeafVisitor& visit);

}  // namespace millrace::writing
