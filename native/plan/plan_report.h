// What the Java planner learns about a node.
#pragma once

#include <string>

#include "plan/plan_node.h"

namespace millrace {

// JSON: either {"refusal": reason}, or PlannedOperator's members under their names in camel case,
// with each demand as a string that holds its JSON.
std::string ReportPlan(const Refusable<PlannedOperator>& plan);

}  // namespace millrace
