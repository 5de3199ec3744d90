// Accumulators whose functions all have kernels. Flink counterpart: AggregateInfoList, which lays
// out the accumulator row. That has each call's fields in order, then those of a COUNT(*) if one is
// needed and none is called, then a view for each field that is read with DISTINCT.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "operators/aggregate/accumulators.h"

namespace millrace {

struct KernelOptions {
  bool count_rows = false;
  // The call that counts them, where the plan names one.
  std::optional<size_t> counter = std::nullopt;
  // An incremental phase stores no other views.
  bool stores_only_distinct = false;
  // Flink's states: the accumulators', and then the views. Data views need them.
  std::vector<OpaqueStateSpec> states = {};
  // All of those hold the bytes of Flink's serializers, as they do if the JVM computes the node, so
  // either restores the other's checkpoints. Requires: groups are stored, and are never merged.
  bool is_serialized = false;
};

Accumulators MakeKernelAccumulators(const Type& input, std::vector<AggregateCall> calls,
                                    const KernelOptions& options);

}  // namespace millrace
