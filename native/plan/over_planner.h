// The planner of Flink's StreamExecOverAggregate. Besides Flink's members, the node has
// "retentionMillis" and, for a bounded frame, "precedingBound": rows or milliseconds.
#pragma once

#include "plan/plan_node.h"

namespace millrace {

Refusable<PlannedOperator> PlanOverAggregate(const PlanNode& node);

}  // namespace millrace
