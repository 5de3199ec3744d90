// From one node of Flink's plan to a native operator, or to the reason why there is none.
// A node is planned twice with the same input: where the job is planned, to learn whether and how
// it runs, and in each task, to run it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/demand.h"
#include "core/host.h"
#include "core/json.h"
#include "core/settings.h"
#include "core/type.h"
#include "operators/operator.h"
#include "plan/gap.h"

namespace millrace {

enum class TimeAttribute : uint8_t { kRowtime, kProctime };

struct PlanNode {
  // Reads {"node": ..., "inputTypes": [...], "demand": ..., "settings": ...}.
  static PlanNode Parse(std::string_view text);

  // Of a field of the output, by the "kind" of its type.
  bool IsTimeAttribute(size_t field, TimeAttribute kind) const;

  // The node's CompiledPlan JSON, except that every type is in the form that Type::FromJson reads
  // and every expression has an "id". A call to a user's function has "userFunction": its name.
  // Lives only as long as the planning.
  Json json;
  std::vector<Type> inputs;
  Type output;
  Demand demand = Demand::Everything();  // On the output. It never decides a refusal.
  Settings settings;
};

struct PlannedOperator {
  // For one that stores its inputs' rows whole.
  static PlannedOperator Keyed(size_t input_count);

  std::unique_ptr<Operator> op;
  // For each input, all that the operator reads: to meet the node's demand, to fail where Flink
  // fails, and to store what Flink stores.
  std::vector<Demand> input_demands;
  std::vector<JvmCall> jvm_calls;
  // The aggregates that the operator leaves to Host::CallAggregates, as EXPLAIN shows them.
  std::vector<std::string> jvm_aggregates;
  // Set if it calls a table function in the JVM: what it reads of that function's rows.
  std::optional<Demand> table_function_demand;
  // The second input never holds its watermark back.
  bool follows_first_watermark = false;
  // Has keyed state.
  bool keyed = false;
  // Checkpoints hold its watermark, as those of Flink's window operators do.
  bool keeps_watermark = false;
  // Flink's operator may pass on a row object that it never changes again, so a consumer may keep
  // it. False where Flink's operator overwrites one output row.
  bool forwards_rows = false;
  // Has keyed state, or aggregates before an exchange.
  bool stateful = false;
  // Of a Calc: see Evaluator::kernel_calls.
  std::optional<std::vector<int>> kernel_calls;
};

// The TTL in milliseconds of the node's state number `index`, or 0 if it has none. A join has a
// state for each input.
int64_t StateTtl(const PlanNode& node, int index = 0);

bool CallsUserFunction(const Json& expression);

// Of a flag that Flink leaves out of its JSON when it is false.
inline bool IsTrue(const Json& flag) { return !flag.is_null() && flag.AsBool(); }

// Throws if the list is shorter.
const Json& ItemOf(const Json& list, size_t index);

// Picks the planner for the node's "type". A state TTL that is not understood is refused here, so
// no planner checks for that.
Refusable<PlannedOperator> Plan(const PlanNode& node);

}  // namespace millrace
