// The planners of Flink's StreamExec*Aggregate nodes.
#pragma once

#include "plan/plan_node.h"

namespace millrace {

Refusable<PlannedOperator> PlanGroupAggregate(const PlanNode& node);

Refusable<PlannedOperator> PlanWindowAggregate(const PlanNode& node);
Refusable<PlannedOperator> PlanLocalWindowAggregate(const PlanNode& node);
Refusable<PlannedOperator> PlanGlobalWindowAggregate(const PlanNode& node);

}  // namespace millrace
