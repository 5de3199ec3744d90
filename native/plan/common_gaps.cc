#include "plan/common_gaps.h"

#include <string>

namespace millrace {
namespace {

constexpr Gap kSeveralOperators{"Flink runs it as {} operators",
                                "Flink builds more than one operator for a node of its plan."};
constexpr Gap kAsyncState{
    "asynchronous state is not supported",
    "`table.exec.async-state.enabled` is set, and Flink has an asynchronous form of the "
    "operator."};
constexpr Gap kBackend{
    "the state backend {} is not supported",
    "The operator has keyed state, and the backend is not [`hashmap` or `rocksdb`](state.md)."};
constexpr Gap kBuiltRow{
    "comparing a {} that the query builds is not supported, as it may hold a NULL wide decimal or "
    "timestamp",
    "The operator finds rows by their bytes, and they hold a [`ROW` of this "
    "kind](moving-jobs.md#limits)."};

}  // namespace

std::optional<Refusal> RefuseCircumstances(const PlanNode& node, const PlannedOperator& planned) {
  const Json& facts = node.json["circumstances"];
  if (const Json& count = facts["severalOperators"]; !count.is_null()) {
    return Refuse(kSeveralOperators, std::to_string(count.AsInt()));
  }
  if (planned.keyed && IsTrue(facts["asyncState"])) return Refuse(kAsyncState);
  if (const Json& backend = facts["otherBackend"]; planned.keyed && !backend.is_null()) {
    return Refuse(kBackend, backend.AsString());
  }
  if (const Json& row = facts["builtRow"]; !row.is_null()) return Refuse(kBuiltRow, row.AsString());
  return std::nullopt;
}

std::vector<const Gap*> CommonGaps() {
  return {&kNoOperator, &kBackend,    &kAsyncState,       &kBuiltRow,
          &kDeepPlan,   &kUnwritable, &kSeveralOperators, &kBadTtl};
}

}  // namespace millrace
