// What a demand on a joined row asks of one of its sides.
#pragma once

#include <cstddef>

#include "core/demand.h"

namespace millrace {

// The demand on a row of `count` fields, which `whole` has from `first` on.
inline Demand PartOf(const Demand& whole, size_t first, size_t count) {
  Demand part = Demand::Nullness();
  for (size_t i = 0; i < count; ++i) part.Add(Demand::OfField(i, whole.field(first + i)));
  return part;
}

}  // namespace millrace
