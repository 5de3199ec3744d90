// What the planners of the joins of two streams share.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "expr/evaluator.h"
#include "operators/join/join_spec.h"
#include "plan/plan_node.h"

namespace millrace {

// Requires: the side has its join key.
void ChooseUniqueKey(const Json& unique_keys, JoinSideSpec& side);

using JoinMaker = std::function<std::unique_ptr<Operator>(JoinSpec, std::optional<Evaluator>)>;

// `join` is the node's JoinSpec. `make` gets that, and the condition besides the keys.
PlannedOperator PlanAnyJoin(const PlanNode& node, const Json& join, const JoinMaker& make);

}  // namespace millrace
