// The planners of Flink's StreamExecJoin and StreamExecWindowJoin.
#pragma once

#include "plan/plan_node.h"

namespace millrace {

Refusable<PlannedOperator> PlanJoin(const PlanNode& node);
Refusable<PlannedOperator> PlanWindowJoin(const PlanNode& node);

}  // namespace millrace
