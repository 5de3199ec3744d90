// Aggregation over SESSION windows. Flink counterparts: WindowAggOperator with its unslicing
// processor, and AggregateWindowOperator with a merging assigner.
// State: the sessions, and (key, home) -> accumulator row and views.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "operators/aggregate/accumulators.h"
#include "operators/operator.h"
#include "operators/window/sessions.h"
#include "operators/window/window_output.h"

namespace millrace {

struct SessionAggregateOptions {
  Type input;
  std::vector<int> grouping;
  SessionSpec sessions;
  std::vector<WindowProperty> properties = {};
  bool retracts = false;  // The accumulators must then count rows.
  std::optional<PackedRows> packed = std::nullopt;
  // A group window takes a NULL rowtime for 0.
  bool rejects_null_rowtime = true;
};

// Emits the key, the results and the properties.
std::unique_ptr<Operator> MakeSessionAggregate(SessionAggregateOptions options,
                                               Accumulators accumulators);

}  // namespace millrace
