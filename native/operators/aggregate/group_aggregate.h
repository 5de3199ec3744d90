// GROUP BY without a window: each input row emits how it changes its group's results.
// Flink counterpart: GroupAggFunction. We emit the same changes in the same order.
// State: key -> accumulator row, and the aggregates' views. An empty group has no entry. Under a
// TTL the row and each value in a view expire separately, counted from when Flink would write them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/demand.h"
#include "operators/aggregate/accumulators.h"
#include "operators/operator.h"

namespace millrace {

struct GroupAggregateOptions {
  Type input;
  std::vector<int> grouping;
  Type output;  // The key's fields, then the results.
  Demand demand = Demand::Everything();
  bool retracts = false;  // The accumulators must then count rows.
  bool emits_update_before = true;
  // In milliseconds, or 0 for none. With one, a result is emitted even if it has not changed, which
  // keeps the state of later operators alive.
  int64_t ttl = 0;
  uint32_t batch_size = 1024;
};

std::unique_ptr<Operator> MakeGroupAggregate(GroupAggregateOptions options,
                                             Accumulators accumulators);

}  // namespace millrace
