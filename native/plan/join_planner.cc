// Flink counterpart: StreamExecJoin.
#include <utility>

#include "operators/join/mini_batch_join.h"
#include "operators/join/regular_join.h"
#include "plan/catalog.h"
#include "plan/join_specs.h"
#include "plan/mini_batch.h"

namespace millrace {
namespace {

Refusable<PlannedOperator> PlanJoin(const PlanNode& node) {
  const auto make = [&](JoinSpec spec,
                        std::optional<Evaluator> condition) -> std::unique_ptr<Operator> {
    if (HasMiniBatch(node) && !EmitsLeftRowsOnly(spec.type)) {
      return MakeMiniBatchJoin(spec, std::move(condition), BundleSize(node));
    }
    return MakeRegularJoin(std::move(spec), std::move(condition));
  };
  return PlanAnyJoin(node, node.json["joinSpec"], make);
}

}  // namespace

OperatorEntries JoinOperators() {
  return {
      {"Join",
       {"stream-exec-join_1"},
       PlanJoin,
       "Inner, outer, semi and anti, with any condition, and under mini-batch."},
  };
}

}  // namespace millrace
