// The planners of the operators that keep no state.
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/errors.h"
#include "expr/evaluator.h"
#include "operators/calc.h"
#include "operators/constraint_enforcer.h"
#include "operators/drop_update_before.h"
#include "operators/expand.h"
#include "operators/rowtime_inserter.h"
#include "operators/watermark_assigner.h"
#include "plan/catalog.h"
#include "plan/row_failures.h"

namespace millrace {
namespace {

constexpr Gap kMisreadMap{
    "checking the entries of a {} is not supported",
    "`table.exec.sink.nested-constraint-enforcer` is `ROWS_AND_COLLECTIONS`, and a map's keys and "
    "values differ in type. Flink reads each as the other."};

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

FieldConstraint::Kind ConstraintKind(const std::string& name) {
  using Kind = FieldConstraint::Kind;
  if (name == "NOT_NULL") return Kind::kNotNull;
  if (name == "CHAR_LENGTH") return Kind::kCharLength;
  if (name == "BINARY_LENGTH") return Kind::kBinaryLength;
  if (name == "ROW") return Kind::kRow;
  if (name == "ARRAY") return Kind::kArray;
  MILLRACE_CHECK(name == "MAP", "the constraint " + name + " is unknown");
  return Kind::kMap;
}

// On the children of `type`. Flink holds those in a row of objects if `in_objects`.
std::vector<FieldConstraint> ReadConstraints(const Json& node, const Json& list, const Type& type,
                                             bool in_objects) {
  using enum FieldConstraint::NullLength;
  std::vector<FieldConstraint> constraints;
  for (const Json& json : list.items()) {
    const auto entry = [&](std::string_view member, size_t i) -> const Json& {
      return ItemOf(json[member], i);
    };
    for (size_t i = 0; i < json["fields"].items().size(); ++i) {
      FieldConstraint constraint;
      constraint.kind = ConstraintKind(json["kind"].AsString());
      constraint.field = entry("fields", i).AsInt();
      constraint.name = entry("names", i).AsString();
      MILLRACE_CHECK(static_cast<size_t>(constraint.field) < type.children.size(),
                     "the plan names a field that the input lacks");
      if (json["nested"].is_null()) {
        const std::string& strategy = json["strategy"].AsString();
        constraint.fails = strategy == "ERROR" || strategy == "THROW";
      } else {
        constraint.type = type.children[constraint.field];
        const bool is_row = constraint.kind == FieldConstraint::Kind::kRow;
        constraint.nested = ReadConstraints(node, entry("nested", i), constraint.type,
                                            IsTrue(node["objectNestedRows"]) || !is_row);
        if (constraint.nested.empty()) continue;
      }
      if (!json["lengths"].is_null()) {
        constraint.length = entry("lengths", i).AsInt();
        constraint.fixed_length = entry("couldPad", i).AsBool();
        constraint.null_length = in_objects ? kFails : kEmpty;
        if (IsTrue(node["skipsNulls"])) constraint.null_length = kUnchecked;
      }
      constraints.push_back(std::move(constraint));
    }
  }
  return constraints;
}

bool AreReadAlike(const Type& a, const Type& b) {
  return a.ToString() == b.ToString() || (a.is_text() && b.is_text()) ||
         (a.is_binary() && b.is_binary());
}

const Type* FindMisreadMap(const Json& constraints, const Type& type) {
  for (const Json& json : constraints.items()) {
    const auto nested = json["nested"].items();
    for (size_t i = 0; i < nested.size(); ++i) {
      const Type& field = type.children.at(json["fields"].AsInts().at(i));
      if (field.id == TypeId::kMap && !AreReadAlike(field.children[0], field.children[1])) {
        return &field;
      }
      if (const Type* found = FindMisreadMap(nested[i], field)) return found;
    }
  }
  return nullptr;
}

Refusable<PlannedOperator> PlanCalc(const PlanNode& node) {
  PlannedOperator planned;
  Evaluator evaluator(node.json["condition"], node.json["projection"].items(), node.demand,
                      node.inputs.at(0), node.settings, planned.jvm_calls);
  planned.input_demands = {evaluator.input_demand()};
  planned.forwards_rows = evaluator.only_filters();
  planned.kernel_calls = evaluator.kernel_calls();
  planned.op = std::make_unique<Calc>(std::move(evaluator), ReadOnRowFailure(node));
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
  const int rowtime = ReadField(node.json["rowtimeIndex"], node, planned);
  planned.op =
      HandlingNulls(std::make_unique<RowtimeInserter>(rowtime), rowtime, ReadOnRowFailure(node));
  return planned;
}

// Ours too: {"objectRows": b, "objectNestedRows": b, "skipsNulls": b, "throwsTableException": b,
// "constraints": [{"kind", "fields", "names"}]}
// A constraint also has "strategy" and perhaps "lengths" and "couldPad", or else "nested": a list
// of constraints for each field.
Refusable<PlannedOperator> PlanConstraintEnforcer(const PlanNode& node) {
  if (const Type* map = FindMisreadMap(node.json["constraints"], node.inputs.at(0))) {
    return Refuse(kMisreadMap, map->ToString());
  }
  PlannedOperator planned = Forwarding(node);
  std::vector<FieldConstraint> constraints = ReadConstraints(
      node.json, node.json["constraints"], node.inputs.at(0), IsTrue(node.json["objectRows"]));
  for (const FieldConstraint& constraint : constraints) {
    planned.input_demands[0].Add(Demand::OfField(constraint.field));
  }
  const char* java_class =
      IsTrue(node.json["throwsTableException"])
          ? "org.apache.flink.table.api.TableException"
          : "org.apache.flink.table.runtime.operators.sink.constraint.EnforcerException";
  planned.op = std::make_unique<ConstraintEnforcer>(std::move(constraints), java_class,
                                                    ReadOnRowFailure(node));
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
       "`NOT NULL` and length constraints, on nested fields and elements too.",
       {&kMisreadMap}},
  };
}

}  // namespace millrace
