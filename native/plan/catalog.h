// The native operators: what plans each, and what the operator page says of it.
#pragma once

#include <string_view>
#include <vector>

#include "plan/plan_node.h"

namespace millrace {

struct OperatorEntry {
  std::string_view name;
  // The names and versions that a compiled plan gives its nodes.
  std::vector<std::string_view> nodes;
  Refusable<PlannedOperator> (*plan)(const PlanNode&);
  // What runs natively, as Markdown sentences.
  std::string_view scope;
  // All that `plan` refuses.
  std::vector<const Gap*> gaps = {};
};

using OperatorEntries = std::vector<OperatorEntry>;

// Each is in the file of its planners.
OperatorEntries StatelessOperators();
OperatorEntries TableFunctionOperators();
OperatorEntries GroupAggregateOperators();
OperatorEntries TableAggregateOperators();
OperatorEntries WindowAggregateOperators();
OperatorEntries WindowOperators();
OperatorEntries OverOperators();
OperatorEntries JoinOperators();
OperatorEntries MultiJoinOperators();
OperatorEntries TimedJoinOperators();
OperatorEntries RankOperators();
OperatorEntries ChangelogOperators();
OperatorEntries MatchOperators();

// All of them, in the order of the operator page.
const OperatorEntries& Catalog();

}  // namespace millrace
