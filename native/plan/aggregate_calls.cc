#include "plan/aggregate_calls.h"

#include <string>
#include <utility>

#include "operators/aggregate/jvm_accumulators.h"

namespace millrace {
namespace {

std::string NameOf(const Json& call) {
  if (!call["userFunction"].is_null()) return call["userFunction"].AsString();
  const std::string& qualified = call["internalName"].AsString();  // "$NAME$version"
  return qualified.substr(1, qualified.rfind('$') - 1);
}

Refusable<AggregateCall> PlanCall(const Json& json, const Type& input, bool retracting) {
  const std::string name = NameOf(json);
  if (!json["userFunction"].is_null()) {
    return Refuse(kAggregateFunction, "user-defined aggregate function " + name);
  }
  const std::string& qualified = json["internalName"].AsString();
  const std::vector<int> arguments = json["argList"].AsInts();
  const Type* argument = arguments.empty() ? nullptr : &input.children.at(arguments[0]);

  AggregateCall call{.argument = arguments.empty() ? -1 : arguments[0],
                     .filter = json["filterArg"].AsInt(),
                     .distinct = json["distinct"].AsBool()};
  if (arguments.size() <= 1 && qualified.ends_with("$1") && !json["approximate"].AsBool()) {
    call.function = FindAggregate(name, argument, retracting);
  }
  if (call.function.aggregate != nullptr) return call;
  std::string signature = name + "(";
  for (const int field : arguments) {
    if (!signature.ends_with('(')) signature += ", ";
    signature += input.children.at(field).ToString();
  }
  return Refuse(kAggregateFunction, "aggregate function " + signature + ")");
}

// A merge takes a view's values in the order of Java's HashMap, which these would show.
bool DependsOnViewOrder(const AggregateCall& call, const Type& input) {
  if (!call.distinct || call.argument < 0 || !call.function.reads_values) return false;
  const TypeId type = input.children.at(call.argument).id;
  return call.function.has_view || type == TypeId::kFloat || type == TypeId::kDouble;
}

std::optional<Accumulators> PlanKernels(const AggregateCalls& calls) {
  std::vector<AggregateCall> planned;
  for (const Json& json : calls.calls.items()) {
    Refusable<AggregateCall> call =
        PlanCall(json, calls.input, calls.retracting.at(planned.size()));
    if (std::holds_alternative<Refusal>(call)) return std::nullopt;
    planned.push_back(std::get<AggregateCall>(std::move(call)));
    if (calls.merges && DependsOnViewOrder(planned.back(), calls.input)) return std::nullopt;
  }
  return MakeKernelAccumulators(calls.input, std::move(planned), calls.options);
}

Accumulators PlanInJvm(const Json& facts, const AggregateCalls& calls, PlannedOperator& planned) {
  std::vector<OpaqueStateSpec> views = ParseStates(facts["states"]);
  AccumulatorLayout layout{.row = views.at(0).value};
  views.erase(views.begin());
  if (calls.options.count_rows) layout.row_count_field = facts["rowCountField"].AsInt();
  for (const Json& call : calls.calls.items()) {
    for (const int field : call["argList"].AsInts())
      layout.input_demand.Add(Demand::OfField(field));
    if (const int filter = call["filterArg"].AsInt(); filter >= 0) {
      layout.input_demand.Add(Demand::OfField(filter));
    }
    planned.jvm_aggregates.push_back(DescribeCall(call, calls.input));
  }
  JvmAccumulatorTypes types{.input = calls.input,
                            .results = Type::FromJson(facts["results"]),
                            .partial = Type::FromJson(facts["partial"])};
  return MakeJvmAccumulators(std::move(layout), std::move(types), std::move(views));
}

}  // namespace

Accumulators PlanAggregates(const PlanNode& node, const AggregateCalls& calls,
                            PlannedOperator& planned) {
  std::optional<Accumulators> kernels = PlanKernels(calls);
  return kernels ? std::move(*kernels) : PlanInJvm(node.json["aggregates"], calls, planned);
}

std::vector<OpaqueStateSpec> ParseStates(const Json& states) {
  std::vector<OpaqueStateSpec> specs;
  for (const Json& json : states.items()) {
    OpaqueStateSpec state{.name = json["name"].AsString(),
                          .value = Type::FromJson(json["value"]),
                          .summary = json["summary"].AsString()};
    if (json["kind"].AsString() == "LIST") state.kind = FlinkStateKind::kList;
    if (json["kind"].AsString() == "MAP") {
      state.kind = FlinkStateKind::kMap;
      state.map_key = Type::FromJson(json["mapKey"]);
    }
    specs.push_back(std::move(state));
  }
  return specs;
}

Refusable<Accumulators> PlanAccumulators(const Json& calls, const Type& input,
                                         const std::vector<bool>& retracting, bool count_rows) {
  std::vector<AggregateCall> planned;
  for (const Json& json : calls.items()) {
    Refusable<AggregateCall> call = PlanCall(json, input, retracting.at(planned.size()));
    if (const auto* refusal = std::get_if<Refusal>(&call)) return *refusal;
    planned.push_back(std::get<AggregateCall>(std::move(call)));
  }
  return Accumulators(input, std::move(planned), count_rows);
}

std::string DescribeCall(const Json& call, const Type& input) {
  const auto field_name = [&](size_t field) {
    return field < input.names.size() ? input.names[field] : "$" + std::to_string(field);
  };
  std::string arguments;
  for (const int field : call["argList"].AsInts()) {
    arguments += (arguments.empty() ? "" : ", ") + field_name(field);
  }
  std::string text = NameOf(call) + (call["distinct"].AsBool() ? "(DISTINCT " : "(");
  text += (arguments.empty() && NameOf(call) == "COUNT" ? "*" : arguments) + ")";
  const int filter = call["filterArg"].AsInt();
  return filter < 0 ? text : text + " FILTER " + field_name(filter);
}

Demand AggregationDemand(const Accumulators& accumulators, std::span<const int> grouping) {
  Demand demand = accumulators.InputDemand();
  for (const int field : grouping) demand.Add(Demand::OfField(field));
  return demand;
}

}  // namespace millrace
