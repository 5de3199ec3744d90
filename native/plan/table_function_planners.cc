// The planners of the operators that join a row with what a function gives for it.
// TableFunctionNodes.java writes their nodes. Both have "readFields", all that the JVM's function
// reads of the input, and "functionType", the type of its rows.
#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/demand_part.h"
#include "core/errors.h"
#include "operators/table/keyed_lookup_join.h"
#include "operators/table/table_join.h"
#include "operators/table/unnest.h"
#include "plan/catalog.h"
#include "plan/row_failures.h"

namespace millrace {
namespace {

// A join without its function, and what it reads of both sides.
struct JoinPlan {
  JoinPlan(const PlanNode& node, const Type& right, const Json& admission,
           std::span<const Json> arguments, const Json& condition)
      : spec{.left = node.inputs.at(0),
             .right = right,
             .demand = node.demand,
             .pads = node.json["joinType"].AsString() == "LEFT",
             .batch_size = node.settings.batch_size,
             .call = Evaluator(admission, arguments, Demand::Everything(), node.inputs.at(0),
                               node.settings, planned.jvm_calls)} {
    Demand read = node.demand;
    if (!condition.is_null()) {
      std::vector<Type> fields = spec.left.children;
      fields.insert(fields.end(), right.children.begin(), right.children.end());
      spec.condition = Evaluator::OfCondition(condition, Type::Row(std::move(fields)),
                                              node.settings, planned.jvm_calls);
      read.Add(spec.condition->input_demand());
    }
    planned.input_demands = {PartOf(read, 0, spec.left.children.size())};
    planned.input_demands[0].Add(spec.call.input_demand());
    right_demand = PartOf(read, spec.left.children.size(), right.children.size());
  }

  void Read(std::span<const int> fields) {
    for (const int field : fields) planned.input_demands[0].Add(Demand::OfField(field));
  }

  void CallJvm(const PlanNode& node, Demand demand) {
    Read(node.json["readFields"].AsInts());
    spec.function = MakeJvmTableFunction();
    planned.table_function_demand = std::move(demand);
  }

  PlannedOperator Stateless(bool may_collect_at_end) {
    planned.op = MakeTableJoin(std::move(spec), may_collect_at_end);
    return std::move(planned);
  }

  PlannedOperator planned;
  TableJoinSpec spec;
  Demand right_demand = Demand::Nothing();
};

bool IsBuiltIn(const PlanNode& node, std::string_view name) {
  return !node.json["internalName"].is_null() && node.json["internalName"].AsString() == name;
}

std::optional<UnnestSpec> AsUnnest(const PlanNode& node, const Type& row) {
  const bool with_ordinality = IsBuiltIn(node, "$UNNEST_ROWS_WITH_ORDINALITY$1");
  if (!with_ordinality && !IsBuiltIn(node, "$UNNEST_ROWS$1")) return std::nullopt;
  UnnestSpec spec{.collection = Type::FromJson(ItemOf(node.json["operandTypes"], 0)),
                  .row = row,
                  .with_ordinality = with_ordinality,
                  .batch_size = node.settings.batch_size};
  return spec.IsPlain() ? std::optional(std::move(spec)) : std::nullopt;
}

// The field of the count, and then those that are copied.
std::optional<std::vector<int>> AsReplication(const PlanNode& node) {
  if (!IsBuiltIn(node, "$REPLICATE_ROWS$1")) return std::nullopt;
  std::vector<int> fields;
  for (const Json& operand : node.json["operands"].items()) {
    if (operand["inputIndex"].is_null()) return std::nullopt;
    fields.push_back(operand["inputIndex"].AsInt());
  }
  if (node.inputs.at(0).children.at(fields.at(0)).id != TypeId::kBigInt) return std::nullopt;
  return fields;
}

// A built-in function has "internalName", "operands" and "operandTypes". "clockCalls" are the parts
// of the operands that only an operator can evaluate. "condition" reads the joined row.
Refusable<PlannedOperator> PlanCorrelate(const PlanNode& node) {
  const Type row = Type::FromJson(node.json["functionType"]);
  std::optional<UnnestSpec> unnest = AsUnnest(node, row);
  JoinPlan join(node, row, Json(), node.json[unnest ? "operands" : "clockCalls"].items(),
                node.json["condition"]);
  if (unnest) {
    unnest->demand = join.right_demand;
    join.spec.function = MakeUnnest(std::move(*unnest));
  } else if (const auto fields = AsReplication(node)) {
    join.Read(*fields);
    MILLRACE_CHECK(!fields->empty(), "rows are replicated without a count");
    join.spec.function = MakeReplicateRows(fields->front(), {fields->begin() + 1, fields->end()},
                                           node.settings.batch_size);
  } else {
    join.CallJvm(node, join.right_demand);
  }
  join.spec.on_failure = ReadOnRowFailure(node);
  return join.Stateless(join.planned.table_function_demand.has_value());
}

// "rightType" is what the projection leaves of the table. A join with state has "lookupState":
// {"keyFields": [], "keepsOneRow": b, "ttlMillis": n}
Refusable<PlannedOperator> PlanLookupJoin(const PlanNode& node) {
  const Json& state = node.json["lookupState"];
  JoinPlan join(node, Type::FromJson(node.json["rightType"]), node.json["preFilterCondition"], {},
                node.json["joinCondition"]);
  join.spec.is_lookup = true;
  Demand demand = state.is_null() ? join.right_demand : Demand::Everything();
  if (const Json& projection = node.json["projectionOnTemporalTable"]; !projection.is_null()) {
    demand = join.spec.calc
                 .emplace(node.json["filterOnTemporalTable"], projection.items(), demand,
                          Type::FromJson(node.json["functionType"]), node.settings,
                          join.planned.jvm_calls)
                 .input_demand();
  }
  join.CallJvm(node, std::move(demand));
  if (state.is_null()) return join.Stateless(false);

  LookupStateSpec spec{state["keyFields"].AsInts(), state["keepsOneRow"].AsBool(),
                       state["ttlMillis"].AsInt64()};
  join.Read(spec.key_fields);
  join.planned.op = MakeKeyedLookupJoin(std::move(join.spec), std::move(spec));
  join.planned.keyed = true;
  join.planned.stateful = true;
  return std::move(join.planned);
}

}  // namespace

OperatorEntries TableFunctionOperators() {
  return {
      {"Correlate",
       {"stream-exec-correlate_1"},
       PlanCorrelate,
       "Inner and left. `UNNEST`, also `WITH ORDINALITY`, and the copies of a row for `INTERSECT "
       "ALL` and `EXCEPT ALL`. A user's table function is called in the JVM, with its arguments."},
      {"LookupJoin",
       {"stream-exec-lookup-join_1"},
       PlanLookupJoin,
       "Synchronous, inner and left, and with the state that `TRY_RESOLVE` adds. The connector's "
       "function is called in the JVM, with its cache and retries. An asynchronous one stays "
       "Flink's operator."},
  };
}

}  // namespace millrace
