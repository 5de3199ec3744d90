#include "plan/aggregate_calls.h"

#include <string>
#include <utility>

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

}  // namespace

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
