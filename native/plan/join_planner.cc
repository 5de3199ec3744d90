// Flink counterpart: StreamExecJoin.
#include "operators/join/regular_join.h"
#include "plan/catalog.h"
#include "plan/join_specs.h"

namespace millrace {
namespace {

Refusable<PlannedOperator> PlanJoin(const PlanNode& node) {
  return PlanAnyJoin(node, node.json["joinSpec"], MakeRegularJoin);
}

}  // namespace

OperatorEntries JoinOperators() {
  return {
      {"Join",
       {"stream-exec-join_1"},
       PlanJoin,
       "Inner, outer, semi and anti, with any condition."},
  };
}

}  // namespace millrace
