// The planners of the operators that pick among whole rows.
#pragma once

#include "plan/plan_node.h"

namespace millrace {

// Also of its subclasses for LIMIT.
Refusable<PlannedOperator> PlanRank(const PlanNode& node);
Refusable<PlannedOperator> PlanDeduplicate(const PlanNode& node);
Refusable<PlannedOperator> PlanWindowRank(const PlanNode& node);
Refusable<PlannedOperator> PlanWindowDeduplicate(const PlanNode& node);
Refusable<PlannedOperator> PlanTemporalSort(const PlanNode& node);
Refusable<PlannedOperator> PlanChangelogNormalize(const PlanNode& node);
// A part of a sink, so the node is ours:
// {"primaryKey": [], "upsertKey": [], "ttlMillis": n, "storedFieldCount": n}
Refusable<PlannedOperator> PlanUpsertMaterializer(const PlanNode& node);

}  // namespace millrace
