// The planner of Flink's StreamExecJoin.
#pragma once

#include "plan/plan_node.h"

namespace millrace {

Refusable<PlannedOperator> PlanJoin(const PlanNode& node);

}  // namespace millrace
