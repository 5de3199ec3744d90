#include "plan/aggregate_calls.h"

#include <string>
#include <utility>

namespace millrace {
namespace {

Refusal RefuseUserFunction(const Json& call) {
  std::string name;
  for (const char* member : {"systemName", "catalogName", "class"}) {
    if (name.empty() && !call[member].is_null()) name = call[member].AsString() + " ";
  }
  return Refuse("the user-defined aggregate function " + name + "is not supported");
}

Refusable<AggregateCall> PlanCall(const Json& json, const Type& input, bool retracting) {
  if (json["internalName"].is_null()) return RefuseUserFunction(json);
  const std::string& qualified = json["internalName"].AsString();  // "$NAME$version"
  const std::string name = qualified.substr(1, qualified.rfind('$') - 1);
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
  return Refuse("the aggregate function " + signature + ") is not supported");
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

Demand AggregationDemand(const Accumulators& accumulators, std::span<const int> grouping) {
  Demand demand = accumulators.InputDemand();
  for (const int field : grouping) demand.Add(Demand::OfField(field));
  return demand;
}

}  // namespace millrace
