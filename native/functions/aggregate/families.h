// The families of aggregate functions, one to a file. FindAggregate picks among them.
#pragma once

#include "functions/aggregate/aggregate.h"

namespace millrace::aggregate {

AggregateFunction MakeCount();
AggregateFunction MakeSum(const Type& argument, bool retracting);
AggregateFunction MakeSumOrZero(const Type& argument);
AggregateFunction MakeAverage(const Type& argument);

// None if that is not the name of one.
AggregateFunction MakeRanking(std::string_view name);

enum class Extreme : uint8_t { kMin, kMax };
AggregateFunction MakeExtreme(Extreme which, const Type& argument, bool retracting);

// These require an argument.
enum class End : uint8_t { kFirst, kLast };
AggregateFunction MakeEndValue(End end, const AggregateSignature& call);
AggregateFunction MakeSingleValue(const AggregateSignature& call);
AggregateFunction MakeLag(const AggregateSignature& call);
AggregateFunction MakeArrayAgg(const AggregateSignature& call);
AggregateFunction MakeListAgg(const AggregateSignature& call);
AggregateFunction MakeJsonAggregate(const AggregateSignature& call);
AggregateFunction MakePercentile(const AggregateSignature& call);

}  // namespace millrace::aggregate
