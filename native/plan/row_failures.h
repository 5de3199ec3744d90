// Reads what LenientChains.java adds to a node.
#pragma once

#include "operators/row_failures.h"
#include "plan/plan_node.h"

namespace millrace {

inline OnRowFailure ReadOnRowFailure(const PlanNode& node) {
  return IsTrue(node.json["dropsFailingRows"]) ? OnRowFailure::kDrop : OnRowFailure::kFail;
}

}  // namespace millrace
