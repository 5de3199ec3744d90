// Turns pairs of binary rows into the columns of a joined row: the left fields, then the right.
#pragma once

#include <array>
#include <span>

#include "core/batch.h"
#include "core/demand.h"

namespace millrace {

class PairDecoder {
 public:
  // `demand` is on the joined row.
  PairDecoder(Type left, Type right, const Demand& demand);

  // A null pointer gives a side of NULLs.
  Batch Decode(std::span<const char* const> left, std::span<const char* const> right,
               Arena& arena) const;

 private:
  const std::array<Type, 2> types_;
  std::array<Demand, 2> demands_ = {Demand::Nothing(), Demand::Nothing()};
};

}  // namespace millrace
