// The planners of the operators that keep no state.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/errors.h"
#include "expr/evaluator.h"
#include "operators/calc.h"
#include "operators/constraint_enforcer.h"
#include "operators/drop_update_before.h"
#include "operators/expand.h"
#include "operators/rowtime_inserter.h"
#include "operators/watermark_assigner.h"
#include "plan/catalog.h"

namespace millrace {
namespace {

constexpr Gap kConstraint{"the constraint {} is not supported",
                          "The sink checks a constraint on a nested field."};

// For an operator that passes its input on.
PlannedOperator Forwarding(const PlanNode& node) {
  PlannedOperator planned;
  planned.input_demands = {node.demand};
  planned.forwards_rows = true;
  return planned;
}

// Reads the position of a field, and demands that field.
int ReadField(const Json& position, const PlanNode& node, PlannedOperator& planned) {
  const int field = position.AsInt();
  MILLRACE_CHECK(static_cast<size_t>(field) < node.inputs.at(0).children.size(),
                 "the plan names a field that the input lacks");
  planned.input_demands[0].Add(Demand::OfField(field));
  return field;
}

std::optional<FieldConstraint::Kind> ConstraintKind(const std::string& name) {
  if (name == "NOT_NULL") return FieldConstraint::Kind::kNotNull;
  if (name == "CHAR_LENGTH") return FieldConstraint::Kind::kCharLength;
  if (name == "BINARY_LENGTH") return FieldConstraint::Kind::kBinaryLength;
  return std::nullopt;
}

Refusable<PlannedOperator> PlanCalc(const PlanNode& node) {
  PlannedOperator planned;
  Evaluator evaluator(node.json["condition"], node.json["projection"].items(), node.demand,
                      node.inputs.at(0), node.settings, planned.jvm_calls);
  planned.input_demands = {evaluator.input_demand()};
  planned.forwards_rows = evaluator.only_filters();
  planned.worth_row_edges =
      evaluator.has_costly_kernel() && std::ranges::all_of(planned.jvm_calls, &JvmCall::standby);
  planned.op = std::make_unique<Calc>(std::move(evaluator));
  return planned;
}

Refusable<PlannedOperator> PlanExpand(const PlanNode& node) {
  PlannedOperator planned;
  planned.input_demands = {Demand::Nullness()};
  std::vector<Evaluator> projections;
  for (const Json& projection : node.json["projects"].items()) {
    projections.emplace_back(Json(), projection.items(), node.demand, node.inputs.at(0),
                             node.settings, planned.jvm_calls);
    planned.input_demands[0].Add(projections.back().input_demand());
  }
  MILLRACE_CHECK(!projections.empty(), "an Expand has no projection");
  planned.op = std::make_unique<Expand>(std::move(projections), node.settings.batch_size);
  return planned;
}

Refusable<PlannedOperator> PlanDropUpdateBefore(const PlanNode& node) {
  PlannedOperator planned = Forwarding(node);
  planned.op = std::make_unique<DropUpdateBefore>();
  return planned;
}

// Besides Flink's members, the node has "watermarkIntervalMillis" and "idleTimeoutMillis".
Refusable<PlannedOperator> PlanWatermarkAssigner(const PlanNode& node) {
  PlannedOperator planned = Forwarding(node);
  Evaluator watermark(Json(), {&node.json["watermarkExpr"], 1}, Demand::Everything(),
                      node.inputs.at(0), node.settings, planned.jvm_calls);
  planned.input_demands[0].Add(watermark.input_demand());
  const WatermarkAssigner::Options options{
      .rowtime_field = ReadField(node.json["rowtimeFieldIndex"], node, planned),
      .interval_millis = node.json["watermarkIntervalMillis"].AsInt64(),
      .idle_timeout_millis = node.json["idleTimeoutMillis"].AsInt64()};
  planned.op = std::make_unique<WatermarkAssigner>(std::move(watermark), options);
  return planned;
}

// Flink's plan has one node for a sink and the operators before it, so this node is ours:
// {"rowtimeIndex": n}
Refusable<PlannedOperator> PlanRowtimeInserter(const PlanNode& node) {
  PlannedOperator planned = Forwarding(node);
  planned.op =
      std::make_unique<RowtimeInserter>(ReadField(node.json["rowtimeIndex"], node, planned));
  return planned;
}

// Ours too: {"constraints": [{"kind", "strategy", "fields", "names", "lengths", "couldPad"}]}
Refusable<PlannedOperator> PlanConstraintEnforcer(const PlanNode& node) {
  PlannedOperator planned = Forwarding(node);
  std::vector<FieldConstraint> constraints;
  for (const Json& json : node.json["constraints"].items()) {
    const auto kind = ConstraintKind(json["kind"].AsString());
    if (!kind) return Refuse(kConstraint, json["kind"].AsString());
    const std::string& strategy = json["strategy"].AsString();
    const size_t count = json["fields"].items().size();
    const auto entry = [&](std::string_view list, size_t i) -> const Json& {
      MILLRACE_CHECK(i < json[list].items().size(), "a constraint's lists differ in length");
      return json[list].items()[i];
    };
    for (size_t i = 0; i < count; ++i) {
      FieldConstraint& constraint = constraints.emplace_back();
      constraint.kind = *kind;
      constraint.fails = strategy == "ERROR" || strategy == "THROW";
      constraint.field = ReadField(entry("fields", i), node, planned);
      constraint.name = entry("names", i).AsString();
      if (*kind == FieldConstraint::Kind::kNotNull) continue;
      constraint.length = entry("lengths", i).AsInt();
      constraint.fixed_length = entry("couldPad", i).AsBool();
      constraint.null_fails = node.json["objectRows"].AsBool();
    }
  }
  planned.op = std::make_unique<ConstraintEnforcer>(std::move(constraints));
  return planned;
}

}  // namespace

OperatorEntries StatelessOperators() {
  return {
      {"Calc", {"stream-exec-calc_1"}, PlanCalc, "Projections and filters."},
      {"Expand", {"stream-exec-expand_1"}, PlanExpand, "The copies of a row for grouping sets."},
      {"DropUpdateBefore", {"stream-exec-drop-update-before_1"}, PlanDropUpdateBefore, "All."},
      {"WatermarkAssigner",
       {"stream-exec-watermark-assigner_1"},
       PlanWatermarkAssigner,
       "Any expression, and idleness."},
      {"A sink's rowtime inserter", {"sink-rowtime-inserter"}, PlanRowtimeInserter, "All."},
      {"A sink's constraint enforcer",
       {"sink-constraint-enforcer"},
       PlanConstraintEnforcer,
       "`NOT NULL` and length constraints.",
       {&kConstraint}},
  };
}

}  // namespace millrace
