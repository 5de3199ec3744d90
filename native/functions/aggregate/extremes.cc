// MIN and MAX. Flink counterparts: {Min,Max}AggFunction and {Min,Max}WithRetractAggFunction.
#include <cmath>
#include <concepts>
#include <limits>
#include <string>

#include "functions/aggregate/adapter.h"
#include "functions/aggregate/families.h"

namespace millrace::aggregate {
namespace {

// Replaces only on a strict comparison, so a first NaN stays and a later one is ignored.
template <typename T, Extreme kWhich>
struct RunningExtreme {
  std::optional<T> best;

  auto Fields() { return std::tie(best); }
  void Accumulate(T value) {
    if (!best || (kWhich == Extreme::kMax ? value > *best : value < *best)) best = value;
  }
  void Merge(const RunningExtreme& other) {
    if (other.best) Accumulate(*other.best);
  }
  std::optional<T> Result() const { return best; }
};

// The order of Java's compareTo: NaN is the greatest, and -0.0 is below 0.0.
template <typename T>
bool Precedes(T left, T right) {
  if constexpr (std::floating_point<T>) {
    if (std::isnan(left) || std::isnan(right)) return !std::isnan(left);
    if (left == right) return std::signbit(left) && !std::signbit(right);
  }
  return left < right;
}

template <typename T>
struct RetractingExtreme {
  Extreme which;
  std::optional<T> best = std::nullopt;
  int64_t present = 0;  // How many values have a positive count.

  auto Fields() { return std::tie(best, present); }
  void Apply(int sign, T value, ValueCounts& counts, uint32_t row) {
    const int64_t count = counts.Add(row, sign);
    if (sign > 0) {
      if (present == 0 || !best || Beats(value, *best)) best = value;
      if (count == 1) ++present;
    } else if (count == 0) {
      if (--present == 0) {
        best.reset();
      } else if (IsBest(value)) {
        Rescan(counts, row);
      }
    }
  }
  void Merge(const RetractingExtreme& other, ValueCounts& counts, uint32_t row) {
    if (present == 0 || (other.present > 0 && other.best && (!best || Beats(*other.best, *best)))) {
      best = other.best;
    }
    bool has_lost_best = false;
    counts.Merge(
        row, [&](const Column& values, const int64_t* before, const int64_t* after, uint32_t size) {
          for (uint32_t i = 0; i < size; ++i) {
            if ((before[i] > 0) == (after[i] > 0)) continue;
            present += after[i] > 0 ? 1 : -1;
            has_lost_best |= after[i] <= 0 && IsBest(Cells<T>::Get(values, i));
          }
        });
    if (has_lost_best) Rescan(counts, row);
  }
  std::optional<T> Result() const { return present > 0 ? best : std::nullopt; }

  bool IsBest(T value) const { return best && !Precedes(value, *best) && !Precedes(*best, value); }
  bool Beats(T value, T other) const {
    return which == Extreme::kMax ? Precedes(other, value) : Precedes(value, other);
  }

  // As in Flink, a value that was retracted before it was added takes part.
  void Rescan(ValueCounts& counts, uint32_t row) {
    constexpr bool kIsText = std::is_same_v<T, std::string_view>;
    std::optional<std::conditional_t<kIsText, std::string, T>> found;
    counts.ForEach(row, [&](const Column& values, uint32_t size) {
      T winner = Cells<T>::Get(values, 0);
      for (uint32_t i = 1; i < size; ++i) {
        const T value = Cells<T>::Get(values, i);
        if (Beats(value, winner)) winner = value;
      }
      if (!found || Beats(winner, *found)) found = winner;
    });
    if (!found) {  // They have all expired.
      best.reset();
      present = 0;
    } else if constexpr (kIsText) {
      best = counts.Keep(*found);
    } else {
      best = found;
    }
  }
};

template <typename T>
AggregateFunction Make(Extreme which, Type type, bool retracting) {
  type.nullable = true;
  if (retracting) {
    AggregateFunction function =
        Adapt<T>(RetractingExtreme<T>{which}, {type, Type::Of(TypeId::kBigInt)});
    function.has_view = true;
    return function;
  }
  if (type.is_text()) type = Type::Of(TypeId::kVarchar, std::numeric_limits<int>::max());
  return which == Extreme::kMax ? Adapt<T>(RunningExtreme<T, Extreme::kMax>(), {type})
                                : Adapt<T>(RunningExtreme<T, Extreme::kMin>(), {type});
}

}  // namespace

AggregateFunction MakeExtreme(Extreme which, const Type& argument, bool retracting) {
  switch (argument.id) {
    case TypeId::kBoolean:
    case TypeId::kTinyInt:
      return Make<int8_t>(which, argument, retracting);
    case TypeId::kSmallInt:
      return Make<int16_t>(which, argument, retracting);
    case TypeId::kInt:
    case TypeId::kDate:
    case TypeId::kTime:
      return Make<int32_t>(which, argument, retracting);
    case TypeId::kBigInt:
    case TypeId::kDecimal:
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      if (argument.stores_nanos()) return Make<PreciseTime>(which, argument, retracting);
      if (argument.layout() == Layout::kBits128) return Make<Int128>(which, argument, retracting);
      return Make<int64_t>(which, argument, retracting);
    case TypeId::kFloat:
      return Make<float>(which, argument, retracting);
    case TypeId::kDouble:
      return Make<double>(which, argument, retracting);
    case TypeId::kChar:
    case TypeId::kVarchar:
      return Make<std::string_view>(which, argument, retracting);
    default:
      return {};
  }
}

}  // namespace millrace::aggregate
