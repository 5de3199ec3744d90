#include "plan/aggregate_calls.h"

#include <algorithm>
#include <string>
#include <utility>

#include "functions/aggregate/datum.h"
#include "operators/aggregate/jvm_accumulators.h"
#include "plan/mini_batch.h"

namespace millrace {
namespace {

std::string NameOf(const Json& call) {
  if (!call["userFunction"].is_null()) return call["userFunction"].AsString();
  const std::string& qualified = call["internalName"].AsString();  // "$NAME$version"
  return qualified.substr(1, qualified.rfind('$') - 1);
}

// None if it has no kernel.
std::optional<AggregateCall> PlanCall(const Json& json, const Type& input, bool retracting) {
  if (!json["userFunction"].is_null() || !json["disabled"].is_null()) return std::nullopt;
  const std::string& qualified = json["internalName"].AsString();
  const std::vector<int> arguments = json["argList"].AsInts();

  AggregateCall call{.argument = arguments.empty() ? -1 : arguments[0],
                     .filter = json["filterArg"].AsInt(),
                     .distinct = json["distinct"].AsBool()};
  if (!arguments.empty()) call.more_arguments.assign(arguments.begin() + 1, arguments.end());
  std::vector<Type> types;
  types.reserve(arguments.size());
  for (const int field : arguments) types.push_back(input.children.at(field));
  if (qualified.ends_with("$1") && !json["approximate"].AsBool()) {
    call.function = FindAggregate({.name = NameOf(json),
                                   .arguments = types,
                                   .retracting = retracting,
                                   .distinct = call.distinct,
                                   .ignores_nulls = IsTrue(json["ignoreNulls"])});
  }
  if (call.function.aggregate == nullptr) return std::nullopt;
  return call;
}

// A merge takes a view's values in the order of Java's HashMap, which these would show.
bool DependsOnViewOrder(const AggregateCall& call, const Type& input) {
  if (!call.distinct || call.argument < 0 || !call.function.reads_values) return false;
  const TypeId type = input.children.at(call.argument).id;
  return call.function.has_view || call.function.is_stepwise || type == TypeId::kFloat ||
         type == TypeId::kDouble;
}

// Whether OpaqueValueView can take the values of the call's DISTINCT view, if it has one.
bool HasSerializableView(const AggregateCall& call, const Type& input) {
  return !call.distinct || call.argument < 0 ||
         aggregate::DatumType::HasEquals(input.children.at(call.argument));
}

std::optional<Accumulators> PlanKernels(const PlanNode& node, const AggregateCalls& calls) {
  std::vector<AggregateCall> planned;
  for (const Json& json : calls.calls.items()) {
    auto call = PlanCall(json, calls.input, calls.retracting.at(planned.size()));
    if (!call) return std::nullopt;
    planned.push_back(std::move(*call));
    const AggregateFunction& function = planned.back().function;
    if (calls.merges && (!function.can_merge || DependsOnViewOrder(planned.back(), calls.input)))
      return std::nullopt;
    // A bundle compares its results by their bytes.
    if (function.gives_float_arrays && HasMiniBatch(node)) return std::nullopt;
  }
  KernelOptions options = calls.options;
  if (std::ranges::any_of(planned, &AggregateFunction::is_stepwise, &AggregateCall::function)) {
    options.states = ParseStates(node.json["aggregates"]["states"]);
    // Checkpoints exist in which the JVM computed these functions for this operator.
    options.is_serialized =
        node.json["type"].AsString() == "stream-exec-group-aggregate_1" && !HasMiniBatch(node);
  }
  for (const AggregateCall& call : planned) {
    if (options.is_serialized && !HasSerializableView(call, calls.input)) return std::nullopt;
  }
  return MakeKernelAccumulators(calls.input, std::move(planned), options);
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
  std::optional<Accumulators> kernels = PlanKernels(node, calls);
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

std::optional<Accumulators> PlanTransientKernels(const Json& calls, const Type& input) {
  std::vector<AggregateCall> planned;
  for (const Json& json : calls.items()) {
    auto call = PlanCall(json, input, false);
    if (!call || !call->function.data_views.empty()) return std::nullopt;
    planned.push_back(std::move(*call));
  }
  return Accumulators(input, std::move(planned), false);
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
