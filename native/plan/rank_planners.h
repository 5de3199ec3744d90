// The planners of Flink's StreamExecRank, with its subclasses for LIMIT, and StreamExecDeduplicate.
// They tell time attributes by the "kind" of a timestamp in the node's "outputType".
#pragma once

#include "plan/plan_node.h"

namespace millrace {

Refusable<PlannedOperator> PlanRank(const PlanNode& node);
Refusable<PlannedOperator> PlanDeduplicate(const PlanNode& node);

}  // namespace millrace
