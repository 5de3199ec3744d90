// The planners of the operators that keep no state.
#pragma once

#include "plan/plan_node.h"

namespace millrace {

Refusable<PlannedOperator> PlanCalc(const PlanNode& node);
Refusable<PlannedOperator> PlanExpand(const PlanNode& node);
Refusable<PlannedOperator> PlanDropUpdateBefore(const PlanNode& node);
Refusable<PlannedOperator> PlanWindowTableFunction(const PlanNode& node);
// Besides Flink's members, the node has "watermarkIntervalMillis" and "idleTimeoutMillis".
Refusable<PlannedOperator> PlanWatermarkAssigner(const PlanNode& node);

// Flink's plan has one node for a sink and the operators before it. These nodes are ours.
// {"rowtimeIndex": n}
Refusable<PlannedOperator> PlanRowtimeInserter(const PlanNode& node);
// {"constraints": [{"kind", "strategy", "fields", "names", "lengths", "couldPad"}]}
Refusable<PlannedOperator> PlanConstraintEnforcer(const PlanNode& node);

}  // namespace millrace
