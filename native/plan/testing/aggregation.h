// Plans an aggregating node from its JSON, and runs it on text rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "operators/testing/keyed_harness.h"
#include "plan/plan_node.h"

namespace millrace {

using Lines = std::vector<std::string>;

struct CallSpec {
  std::string name;
  int argument = -1;
  int filter = -1;
  bool distinct = false;
};

// Types are the names of LogicalTypeRoots, with an optional precision and scale: "DECIMAL 10 2".
struct AggregationSpec {
  std::string node = "group-aggregate";
  std::vector<std::string> input = {};
  std::vector<int> grouping = {};
  std::vector<CallSpec> calls = {};
  std::vector<std::string> output = {};
  bool retracts = false;
  bool update_before = true;
  std::string more_members = {};  // Of the node, each followed by a comma.
  Settings settings = {};
  Demand demand = Demand::Everything();
};

std::string RowTypeJson(const std::vector<std::string>& fields);
Refusable<PlannedOperator> PlanAggregation(const AggregationSpec& spec);
// The same, but throws if the node is refused.
PlannedOperator Planned(const AggregationSpec& spec);

class Aggregation : public KeyedHarness {
 public:
  explicit Aggregation(const AggregationSpec& spec);

  // Processes the rows in batches of at most `cut`.
  Lines Feed(const Lines& rows, size_t cut = kMaxBatchRows);
};

}  // namespace millrace
