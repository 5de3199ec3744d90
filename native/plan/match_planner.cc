// The planners of Flink's StreamExecMatch. MatchNodes.java writes the node anew, with the automaton
// that Flink compiled, and with expressions that an Evaluator can read.
#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "operators/match/match_operator.h"
#include "operators/match/match_timestamps.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"
#include "plan/ranking_specs.h"

namespace millrace {
namespace {

constexpr Gap kVariableName{
    "the pattern variable '{}' has a colon in its name",
    "The name of a pattern variable holds a colon. Flink loses track of such a variable's rows."};

std::string ReadStoredName(const Json& named) {
  const std::vector<int> bytes = named["storedName"].AsInts();
  return {bytes.begin(), bytes.end()};
}

PatternState ReadState(const Json& json) {
  PatternState state{.variable = json["variable"].AsInt(), .is_final = json["isFinal"].AsBool()};
  for (const Json& transition : json["transitions"].items()) {
    std::vector<Guard> guards;
    for (const Json& guard : transition["guards"].items()) {
      guards.push_back({guard["variable"].AsInt(), guard["isNegated"].AsBool()});
    }
    state.transitions.push_back({transition["takesRow"].AsBool(),
                                 static_cast<uint32_t>(transition["target"].AsInt()),
                                 std::move(guards)});
  }
  return state;
}

AfterMatch ReadAfterMatch(const std::string& strategy) {
  if (strategy == "SkipPastLastStrategy") return AfterMatch::kPastLastRow;
  if (strategy == "SkipToNextStrategy") return AfterMatch::kToNextRow;
  if (strategy == "SkipToFirstStrategy") return AfterMatch::kToFirst;
  MILLRACE_CHECK(strategy == "SkipToLastStrategy", "SQL has no such strategy: " + strategy);
  return AfterMatch::kToLast;
}

Pattern ReadPattern(const Json& json) {
  Pattern pattern{.start = static_cast<uint32_t>(json["start"].AsInt()),
                  .within = json["withinMillis"].AsInt64(),
                  .after = ReadAfterMatch(json["after"].AsString()),
                  .skip_variable = json["skipVariable"].AsInt()};
  for (const Json& state : json["states"].items()) {
    pattern.states.push_back(ReadState(state));
    pattern.state_names.push_back(ReadStoredName(state));
  }
  for (const Json& variable : json["variables"].items()) {
    pattern.variable_names.push_back(ReadStoredName(variable));
  }
  if (pattern.skip_variable != kAnyVariable) {
    pattern.skip_name = ItemOf(json["variables"], pattern.skip_variable)["name"].AsString();
  }
  return pattern;
}

RowReference ReadReference(const Json& json) {
  RowReference reference{.variable = json["variable"].AsInt(),
                         .from_first = json["fromFirst"].AsBool(),
                         .offset = static_cast<size_t>(json["offset"].AsInt64())};
  for (const Json& read : json["fields"].items()) {
    reference.fields.push_back({read["field"].AsInt(), read["column"].AsInt()});
  }
  return reference;
}

class FormulaPlanner {
 public:
  FormulaPlanner(const PlanNode& node, std::vector<JvmCall>& jvm_calls)
      : row_type_(node.inputs.at(0)),
        settings_(node.settings),
        jvm_calls_(jvm_calls),
        columns_(row_type_) {
    columns_.names.clear();
    for (const Json& derived : node.json["derivedFields"].items()) {
      columns_.children.push_back(Type::FromJson(derived["type"]));
    }
  }

  Formula Plan(const Json& json, const Demand& demand) {
    const size_t calls_before = jvm_calls_.size();
    std::vector<MatchAggregation> aggregations;
    for (const Json& each : json["aggregations"].items()) {
      aggregations.push_back(PlanAggregation(each));
    }
    const bool aggregates_in_jvm =
        std::ranges::any_of(std::span(jvm_calls_).subspan(calls_before),
                            [](const JvmCall& call) { return !call.standby; });
    Formula::Parts parts{.row_type = row_type_,
                         .column_count = columns_.children.size(),
                         .evaluator = Evaluator(json["condition"], json["projections"].items(),
                                                demand, columns_, settings_, jvm_calls_),
                         .aggregations = std::move(aggregations),
                         .time_columns = json["timeColumns"].AsInts(),
                         .calls_jvm = jvm_calls_.size() > calls_before,
                         .takes_one_match = aggregates_in_jvm};
    for (const Json& each : json["references"].items()) {
      parts.references.push_back(ReadReference(each));
    }
    return Formula(std::move(parts));
  }

 private:
  MatchAggregation PlanAggregation(const Json& json) {
    const std::span<const Json> arguments = json["arguments"].items();
    MatchAggregation::Parts parts{.row_type = row_type_,
                                  .variable = json["variable"].AsInt(),
                                  .arguments = Evaluator(Json(), arguments, Demand::Everything(),
                                                         row_type_, settings_, jvm_calls_),
                                  .argument_type = Type::FromJson(json["argumentType"]),
                                  .columns = json["columns"].AsInts()};
    parts.kernels = PlanTransientKernels(json["aggCalls"], parts.argument_type);
    if (parts.kernels) return MatchAggregation(std::move(parts));
    parts.jvm_call = static_cast<int>(jvm_calls_.size());
    JvmCall& call = jvm_calls_.emplace_back();
    call.arguments.push_back(json["endFlag"]["id"].AsInt());
    for (const Json& argument : arguments) call.arguments.push_back(argument["id"].AsInt());
    for (const Json& result : json["calls"].items()) call.results.push_back(result["id"].AsInt());
    return MatchAggregation(std::move(parts));
  }

  const Type& row_type_;
  const Settings& settings_;
  std::vector<JvmCall>& jvm_calls_;
  Type columns_;
};

Refusable<PlannedOperator> PlanMatch(const PlanNode& node) {
  for (const Json& variable : node.json["pattern"]["variables"].items()) {
    const std::string& name = variable["name"].AsString();
    if (name.find(':') != name.npos) return Refuse(kVariableName, name);
  }
  const Type& input = node.inputs.at(0);
  const Refusable<std::vector<SortField>> order = ReadOrder(node.json["orderBy"], input);
  if (const auto* refusal = std::get_if<Refusal>(&order)) return *refusal;
  const auto& fields = std::get<std::vector<SortField>>(order);
  MILLRACE_CHECK(!fields.empty(), "a pattern's rows have no order");
  MatchSpec spec{.row_type = input,
                 .partition = node.json["partition"].AsInts(),
                 .order = {fields.begin() + 1, fields.end()},
                 .pattern = ReadPattern(node.json["pattern"]),
                 .batch_size = node.settings.batch_size};
  if (!node.json["isProctime"].AsBool()) spec.rowtime_field = fields.front().index;

  PlannedOperator planned = PlannedOperator::Keyed(1);
  FormulaPlanner formulas(node, planned.jvm_calls);
  std::vector<std::optional<Formula>> conditions;
  conditions.reserve(spec.pattern.variable_names.size());
  for (const Json& definition : node.json["definitions"].items()) {
    std::optional<Formula>& condition = conditions.emplace_back();
    if (!definition.is_null()) condition.emplace(formulas.Plan(definition, Demand::Nothing()));
  }
  planned.op = MakeMatchOperator(std::move(spec), std::move(conditions),
                                 formulas.Plan(node.json["measures"], node.demand));
  return planned;
}

// Flink's plan has one node for both operators, so this one is ours: {"rowtimeIndex": n}
Refusable<PlannedOperator> PlanMatchTimestamps(const PlanNode& node) {
  const int field = node.json["rowtimeIndex"].AsInt();
  PlannedOperator planned;
  planned.op = std::make_unique<MatchTimestamps>(field);
  planned.input_demands.emplace_back(node.demand).Add(Demand::OfField(field));
  planned.forwards_rows = true;
  return planned;
}

}  // namespace

OperatorEntries MatchOperators() {
  return {
      {"Match",
       {"stream-exec-match_1"},
       PlanMatch,
       "`MATCH_RECOGNIZE` by either time, with every quantifier, `WITHIN` and `AFTER MATCH`. "
       "Aggregates without a kernel run in the JVM.",
       {&kSortKeyType, &kVariableName}},
      {"A Match's rowtime inserter", {"match-rowtime-inserter"}, PlanMatchTimestamps, "All."},
  };
}

}  // namespace millrace
