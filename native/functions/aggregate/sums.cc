// COUNT, SUM, $SUM0 and AVG. Flink counterparts: the *AggFunction classes of those names.
// Integers wrap at their own width, floats add in arrival order, and a decimal total that exceeds
// 38 digits becomes NULL: SUM then starts again with the next value, the others stay NULL.
#include <algorithm>
#include <concepts>

#include "functions/aggregate/adapter.h"
#include "functions/aggregate/families.h"
#include "functions/decimal.h"
#include "functions/wrapping.h"

namespace millrace::aggregate {
namespace {

using DecimalTotal = std::optional<Int128>;

template <typename T>
concept Primitive = sizeof(T) <= 8;

template <Primitive T>
T Plus(T left, T right) {
  return WrappingAdd(left, right);
}

template <Primitive T>
T Minus(T left, T right) {
  return WrappingSubtract(left, right);
}

DecimalTotal Plus(DecimalTotal left, DecimalTotal right) {
  Int128 sum = 0;
  if (!left || !right || __builtin_add_overflow(*left, *right, &sum)) return std::nullopt;
  return FitsPrecision(sum, kMaxDecimalPrecision) ? DecimalTotal(sum) : std::nullopt;
}

DecimalTotal Minus(DecimalTotal left, Int128 right) { return Plus(left, DecimalTotal(-right)); }

// A total of T that starts at zero.
template <typename T>
using Total = std::conditional_t<Primitive<T>, T, DecimalTotal>;

struct Count {
  int64_t count = 0;

  auto Fields() { return std::tie(count); }
  void Apply(int sign) { count = Plus<int64_t>(count, sign); }
  void Merge(const Count& other) { count = Plus(count, other.count); }
  int64_t Result() const { return count; }
};

template <typename T>
struct Sum {
  std::optional<T> total;

  auto Fields() { return std::tie(total); }
  void Accumulate(T value) { total = total ? Plus(*total, value) : Total<T>(value); }
  void Merge(const Sum& other) {
    if (other.total) Accumulate(*other.total);
  }
  std::optional<T> Result() const { return total; }
};

template <typename T>
struct RetractingSum {
  Sum<T> sum;
  Count values;

  auto Fields() { return std::tie(sum.total, values.count); }
  void Accumulate(T value) {
    sum.Accumulate(value);
    values.Apply(1);
  }
  void Retract(T value) {
    sum.total = Minus(sum.total.value_or(T()), value);
    values.Apply(-1);
  }
  void Merge(const RetractingSum& other) {
    sum.Merge(other.sum);
    values.Merge(other.values);
  }
  std::optional<T> Result() const { return values.count == 0 ? std::nullopt : sum.total; }
};

template <typename T>
struct SumOrZero {
  Total<T> total = T();

  auto Fields() { return std::tie(total); }
  void Accumulate(T value) { total = Plus(total, value); }
  void Retract(T value) { total = Minus(total, value); }
  void Merge(const SumOrZero& other) { total = Plus(total, other.total); }
  Total<T> Result() const { return total; }
};

template <typename T>
struct Average {
  using Wide = std::conditional_t<std::floating_point<T>, double,
                                  std::conditional_t<Primitive<T>, int64_t, Int128>>;

  int scale = 0;  // Of a decimal argument.
  SumOrZero<Wide> sum = {};
  Count values = {};

  auto Fields() { return std::tie(sum.total, values.count); }
  void Accumulate(T value) {
    sum.Accumulate(value);
    values.Apply(1);
  }
  void Retract(T value) {
    sum.Retract(value);
    values.Apply(-1);
  }
  void Merge(const Average& other) {
    sum.Merge(other.sum);
    values.Merge(other.values);
  }
  std::optional<T> Result() const {
    const int64_t count = values.count;
    if (count == 0) return std::nullopt;
    if constexpr (std::floating_point<T>) {
      return static_cast<T>(sum.total / static_cast<double>(count));
    } else if constexpr (Primitive<T>) {
      return static_cast<T>(count == -1 ? Minus<int64_t>(0, sum.total) : sum.total / count);
    } else {
      if (!sum.total) return std::nullopt;
      return DivideDecimals({*sum.total, scale}, {count, 0}, kMaxDecimalPrecision,
                            std::max(scale, 6));
    }
  }
};

// Calls `make<Argument, T>(type)`, where T and `type` are those of the argument's SUM.
template <typename Make>
AggregateFunction ForNumber(const Type& argument, Make make) {
  const Type same = Type::Of(argument.id);
  const Type widest = Type::Of(TypeId::kDecimal, kMaxDecimalPrecision, argument.scale);
  switch (argument.id) {
    case TypeId::kTinyInt:
      return make.template operator()<int8_t, int8_t>(same);
    case TypeId::kSmallInt:
      return make.template operator()<int16_t, int16_t>(same);
    case TypeId::kInt:
      return make.template operator()<int32_t, int32_t>(same);
    case TypeId::kBigInt:
      return make.template operator()<int64_t, int64_t>(same);
    case TypeId::kFloat:
      return make.template operator()<float, float>(same);
    case TypeId::kDouble:
      return make.template operator()<double, double>(same);
    case TypeId::kDecimal:
      return argument.layout() == Layout::kBits64
                 ? make.template operator()<int64_t, Int128>(widest)
                 : make.template operator()<Int128, Int128>(widest);
    default:
      return {};
  }
}

}  // namespace

AggregateFunction MakeCount() {
  AggregateFunction function = Adapt<int8_t>(Count(), {Type::Of(TypeId::kBigInt)});
  function.reads_values = false;
  return function;
}

AggregateFunction MakeSum(const Type& argument, bool retracting) {
  return ForNumber(argument, [&]<typename Argument, typename T>(const Type& total) {
    return retracting ? Adapt<Argument>(RetractingSum<T>(), {total, Type::Of(TypeId::kBigInt)})
                      : Adapt<Argument>(Sum<T>(), {total});
  });
}

AggregateFunction MakeSumOrZero(const Type& argument) {
  return ForNumber(argument, []<typename Argument, typename T>(const Type& total) {
    return Adapt<Argument>(SumOrZero<T>(), {total});
  });
}

AggregateFunction MakeAverage(const Type& argument) {
  return ForNumber(argument, [&]<typename Argument, typename T>(Type total) {
    if (Primitive<T>) total = Type::Of(std::floating_point<T> ? TypeId::kDouble : TypeId::kBigInt);
    return Adapt<Argument>(Average<T>{argument.scale}, {total, Type::Of(TypeId::kBigInt)});
  });
}

}  // namespace millrace::aggregate
