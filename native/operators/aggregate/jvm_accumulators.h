// Accumulators that Flink's generated code computes, because a function has no kernel. The calls
// share one row and their DISTINCT views, so they all go there. The state stays ours.
// AccumulatorCommands.java is the other half.
#pragma once

#include <vector>

#include "operators/aggregate/accumulators.h"
#include "operators/aggregate/opaque_states.h"

namespace millrace {

// All are rows.
struct JvmAccumulatorTypes {
  Type input;
  Type results;
  Type partial;
};

Accumulators MakeJvmAccumulators(AccumulatorLayout layout, JvmAccumulatorTypes types,
                                 std::vector<OpaqueStateSpec> views);

}  // namespace millrace
