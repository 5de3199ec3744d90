#include "plan/mini_batch.h"

#include <string>

#include "core/errors.h"
#include "operators/bundle/mini_batch_assigners.h"

namespace millrace {
namespace {

constexpr Gap kInterval{"an interval of {} ms is not supported",
                        "The interval is below a millisecond. Flink fails on it."};

// Flink counterpart: StreamExecMiniBatchAssigner.
Refusable<PlannedOperator> PlanAssigner(const PlanNode& node) {
  const Json& json = node.json["miniBatchInterval"];
  const int64_t interval = json["interval"].AsInt64();
  if (interval <= 0) return Refuse(kInterval, std::to_string(interval));
  PlannedOperator planned;
  planned.op = json["mode"].AsString() == "RowTime" ? MakeRowtimeMiniBatchAssigner(interval)
                                                    : MakeClockMiniBatchAssigner(interval);
  planned.input_demands = {node.demand};
  planned.forwards_rows = true;
  return planned;
}

}  // namespace

bool HasMiniBatch(const PlanNode& node) {
  const Json& enabled = node.json["configuration"]["table.exec.mini-batch.enabled"];
  return !enabled.is_null() && enabled.AsString() == "true";
}

int64_t BundleSize(const PlanNode& node) {
  const int64_t size =
      std::stoll(node.json["configuration"]["table.exec.mini-batch.size"].AsString());
  MILLRACE_CHECK(size > 0, "Flink accepted a bundle of no rows");
  return size;
}

OperatorEntry MiniBatchAssignerEntry() {
  return {"MiniBatchAssigner",
          {"stream-exec-mini-batch-assigner_1"},
          PlanAssigner,
          "By either time.",
          {&kInterval}};
}

}  // namespace millrace
