#include "functions/aggregate/aggregate.h"

#include "functions/aggregate/families.h"

namespace millrace {

AggregateFunction FindAggregate(std::string_view name, const Type* argument, bool retracting) {
  using aggregate::Extreme;
  if (name == "COUNT") {
    AggregateFunction count = aggregate::MakeCount();
    count.counts_rows = argument == nullptr;
    return count;
  }
  if (argument == nullptr) return retracting ? AggregateFunction() : aggregate::MakeRanking(name);
  if (name == "SUM") return aggregate::MakeSum(*argument, retracting);
  if (name == "$SUM0") return aggregate::MakeSumOrZero(*argument);
  if (name == "AVG") return aggregate::MakeAverage(*argument);
  if (name == "MIN") return aggregate::MakeExtreme(Extreme::kMin, *argument, retracting);
  if (name == "MAX") return aggregate::MakeExtreme(Extreme::kMax, *argument, retracting);
  return {};
}

AggregateFunction FindAggregate(const AggregateSignature& call) {
  using aggregate::End;
  const std::string_view name = call.name;
  if (call.arguments.empty()) return FindAggregate(name, nullptr, call.retracting);
  if (call.distinct && call.arguments.size() > 1) return {};  // Its view's keys are rows.
  if (name == "FIRST_VALUE") return aggregate::MakeEndValue(End::kFirst, call);
  if (name == "LAST_VALUE") return aggregate::MakeEndValue(End::kLast, call);
  if (name == "SINGLE_VALUE") return aggregate::MakeSingleValue(call);
  if (name == "LAG") return aggregate::MakeLag(call);
  if (name == "ARRAY_AGG") return aggregate::MakeArrayAgg(call);
  if (name == "LISTAGG") return aggregate::MakeListAgg(call);
  if (name == "PERCENTILE") return aggregate::MakePercentile(call);
  if (name.starts_with("JSON_ARRAYAGG_") || name.starts_with("JSON_OBJECTAGG_")) {
    return aggregate::MakeJsonAggregate(call);
  }
  if (call.arguments.size() > 1) return {};
  return FindAggregate(name, call.arguments.data(), call.retracting);
}

}  // namespace millrace
