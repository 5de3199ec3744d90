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

}  // namespace millrace
