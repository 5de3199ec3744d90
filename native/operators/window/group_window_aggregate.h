// GROUP BY TUMBLE(...) and HOP(...), and the Table API's windows over times or counts of rows.
// Flink counterparts: the subclasses of WindowOperator, except for sessions.
// State: (key, pane) -> accumulator row and views; the trigger's; key -> a count window's rows so
// far; and (key, window) -> its last result, if results are updated. Only hopping time windows have
// several panes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "operators/aggregate/accumulators.h"
#include "operators/operator.h"
#include "operators/window/window_output.h"
#include "operators/window/window_trigger.h"

namespace millrace {

struct GroupWindowOptions {
  Type input;
  Type output;  // The key, the results and the properties.
  std::vector<int> grouping;
  GroupWindowSpec spec;
  std::vector<WindowProperty> properties = {};
  bool retracts = false;  // The accumulators must then count rows.
  std::optional<PackedRows> packed = std::nullopt;
  uint32_t batch_size = 1024;
};

std::unique_ptr<Operator> MakeGroupWindowAggregate(GroupWindowOptions options,
                                                   Accumulators accumulators);

}  // namespace millrace
