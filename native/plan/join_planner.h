// The planners of Flink's joins of two streams.
#pragma once

#include "plan/plan_node.h"

namespace millrace {

Refusable<PlannedOperator> PlanJoin(const PlanNode& node);
Refusable<PlannedOperator> PlanWindowJoin(const PlanNode& node);
// Besides Flink's members, the node has "cleanUpDelayMillis".
Refusable<PlannedOperator> PlanIntervalJoin(const PlanNode& node);
// Besides Flink's members, the node has "retentionMillis".
Refusable<PlannedOperator> PlanTemporalJoin(const PlanNode& node);

}  // namespace millrace
