// The gaps that no planner checks for, because they hold for any operator.
#pragma once

#include <optional>
#include <vector>

#include "plan/plan_node.h"

namespace millrace {

inline constexpr Gap kNoOperator{
    "there is no native operator for it",
    "The operator is not on this page, or a compiled plan has another version of it."};
inline constexpr Gap kUnwritable{"Flink cannot describe it: {}",
                                 "Flink fails to write the operator as a compiled plan's JSON."};
inline constexpr Gap kBadTtl{"the state TTL '{}' is not understood",
                             "A compiled plan has a TTL that is not a whole number and a unit."};
// For a node on which PlanNode::Parse throws Json::TooDeep.
inline constexpr Gap kDeepPlan{"{}",
                               "An expression is nested beyond the [limit](coverage.md#limits)."};

// By the node's "circumstances", which Stage.java adds.
std::optional<Refusal> RefuseCircumstances(const PlanNode& node, const PlannedOperator& planned);

// In the order of the operator page.
std::vector<const Gap*> CommonGaps();

}  // namespace millrace
