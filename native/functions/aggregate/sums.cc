// COUNT, SUM, $SUM0 and AVG. Flink counterparts: the *AggFunction classes of those names.
// Integers wrap at their own width, floats add in arrival order, and a decimal total that exceeds
// 38 digits becomes NULL: SUM then starts again with the next value, the others stay NULL.
// So does a total that meets a NULL in a primitive argument that is declared NOT NULL, as Flink
// does not test such an argument. `kUntested` selects that.
#include <algorithm>
#include <concepts>
#include <type_traits>

#include "functions/aggregate/adapter.h"
#include "functions/aggregate/families.h"
#include "functions/number/decimal.h"
#include "functions/wrapping.h"

namespace millrace::aggregate {
namespace {

using DecimalTotal = std::optional<Int128>;

template <typename T>
concept Primitive = std::is_arithmetic_v<T> && sizeof(T) <= 8;

template <Primitive T>
T Plus(T left, T right) {
  return WrappingAdd(left, right);
}

template <Primitive T>
T Minus(T left, T right) {
  return WrappingSubtract(left, right);
}

template <Primitive T>
std::optional<T> Plus(std::optional<T> left, T right) {
  return left ? std::optional(Plus(*left, right)) : std::nullopt;
}

template <Primitive T>
std::optional<T> Plus(std::optional<T> left, std::optional<T> right) {
  return right ? Plus(left, *right) : std::nullopt;
}

template <Primitive T>
std::optional<T> Minus(std::optional<T> left, T right) {
  return left ? std::optional(Minus(*left, right)) : std::nullopt;
}

DecimalTotal Plus(DecimalTotal left, DecimalTotal right) {
  Int128 sum = 0;
  if (!left || !right || __builtin_add_overflow(*left, *right, &sum)) return std::nullopt;
  return FitsPrecision(sum, kMaxDecimalPrecision) ? DecimalTotal(sum) : std::nullopt;
}

DecimalTotal Minus(DecimalTotal left, Int128 right) { return Plus(left, DecimalTotal(-right)); }

// A total of T that starts at zero.
template <typename T, bool kUntested = false>
using Total = std::conditional_t<Primitive<T> && !kUntested, T, std::optional<T>>;

struct Count {
  int64_t count = 0;

  auto Fields() { return std::tie(count); }
  void Apply(int sign) { count = Plus<int64_t>(count, sign); }
  void Merge(const Count& other) { count = Plus(count, other.count); }
  int64_t Result() const { return count; }
};

template <typename T, bool kUntested>
struct Sum {
  std::optional<T> total;

  auto Fields() { return std::tie(total); }
  // NOLINTNEXTLINE(bugprone-optional-value-conversion): only a decimal's Plus takes an optional.
  void Accumulate(T value) { total = total ? Plus(*total, value) : Total<T>(value); }
  void ApplyNull(int /*sign*/) requires kUntested { total.reset(); }
  void Merge(const Sum& other) {
    if (other.total) Accumulate(*other.total);
  }
  std::optional<T> Result() const { return total; }
};

template <typename T, bool kUntested>
struct RetractingSum {
  Sum<T, kUntested> sum;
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
  void ApplyNull(int sign) requires kUntested {
    sum.ApplyNull(sign);
    values.Apply(sign);
  }
  void Merge(const RetractingSum& other) {
    sum.Merge(other.sum);
    values.Merge(other.values);
  }
  std::optional<T> Result() const { return values.count == 0 ? std::nullopt : sum.total; }
};

template <typename T, bool kUntested>
struct SumOrZero {
  Total<T, kUntested> total = T();

  auto Fields() { return std::tie(total); }
  void Accumulate(T value) { total = Plus(total, value); }
  void Retract(T value) { total = Minus(total, value); }
  void ApplyNull(int /*sign*/) requires kUntested { total.reset(); }
  void Merge(const SumOrZero& other) { total = Plus(total, other.total); }
  Total<T, kUntested> Result() const { return total; }
};

template <typename T, bool kUntested>
struct Average {
  using Wide = std::conditional_t<std::floating_point<T>, double,
                                  std::conditional_t<Primitive<T>, int64_t, Int128>>;

  int scale = 0;  // Of a decimal argument.
  SumOrZero<Wide, kUntested> sum = {};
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
  void ApplyNull(int sign) requires kUntested {
    sum.ApplyNull(sign);
    values.Apply(sign);
  }
  void Merge(const Average& other) {
    sum.Merge(other.sum);
    values.Merge(other.values);
  }
  std::optional<T> Result() const {
    const int64_t count = values.count;
    const std::optional<Wide> total = sum.total;
    if (count == 0 || !total) return std::nullopt;
    if constexpr (std::floating_point<T>) {
      return static_cast<T>(*total / static_cast<double>(count));
    } else if constexpr (Primitive<T>) {
      return static_cast<T>(count == -1 ? Minus<int64_t>(0, *total) : *total / count);
    } else {
      return DivideDecimals({*total, scale}, {count, 0}, kMaxDecimalPrecision, std::max(scale, 6));
    }
  }
};

template <typename T, typename Make>
AggregateFunction ForPrimitiveNumber(const Type& argument, Make make) {
  const Type same = Type::Of(argument.id);
  return argument.nullable ? make.template operator()<T, T, false>(same)
                           : make.template operator()<T, T, true>(same);
}

// Calls `make<Argument, T, kUntested>(type)`, where T and `type` are those of the argument's SUM.
template <typename Make>
AggregateFunction ForNumber(const Type& argument, Make make) {
  const Type widest = Type::Of(TypeId::kDecimal, kMaxDecimalPrecision, argument.scale);
  switch (argument.id) {
    case TypeId::kTinyInt:
      return ForPrimitiveNumber<int8_t>(argument, make);
    case TypeId::kSmallInt:
      return ForPrimitiveNumber<int16_t>(argument, make);
    case TypeId::kInt:
      return ForPrimitiveNumber<int32_t>(argument, make);
    case TypeId::kBigInt:
      return ForPrimitiveNumber<int64_t>(argument, make);
    case TypeId::kFloat:
      return ForPrimitiveNumber<float>(argument, make);
    case TypeId::kDouble:
      return ForPrimitiveNumber<double>(argument, make);
    case TypeId::kDecimal:
      return argument.layout() == Layout::kBits64
                 ? make.template operator()<int64_t, Int128, false>(widest)
                 : make.template operator()<Int128, Int128, false>(widest);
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
  return ForNumber(argument, [&]<typename Argument, typename T, bool kUntested>(const Type& total) {
    return retracting
               ? Adapt<Argument>(RetractingSum<T, kUntested>(), {total, Type::Of(TypeId::kBigInt)})
               : Adapt<Argument>(Sum<T, kUntested>(), {total});
  });
}

AggregateFunction MakeSumOrZero(const Type& argument) {
  return ForNumber(argument, []<typename Argument, typename T, bool kUntested>(const Type& total) {
    return Adapt<Argument>(SumOrZero<T, kUntested>(), {total});
  });
}

AggregateFunction MakeAverage(const Type& argument) {
  return ForNumber(argument, [&]<typename Argument, typename T, bool kUntested>(Type total) {
    if (Primitive<T>) total = Type::Of(std::floating_point<T> ? TypeId::kDouble : TypeId::kBigInt);
    return Adapt<Argument>(Average<T, kUntested>{argument.scale},
                           {total, Type::Of(TypeId::kBigInt)});
  });
}

}  // namespace millrace::aggregate
