// Turns a small value type into an Aggregate. The type has:
//   Fields()            a tuple of references to the accumulator's fields, optional if nullable
//   Accumulate(value)   and, where retractions matter, Retract(value); or
//   Apply(sign)         in place of both, if it reads no value; or
//   Apply(sign, value, counts, row)   if it has a view
//   ApplyNull(sign)     if it does not skip NULLs
//   Merge(other)        or Merge(other, counts, row) if it has a view
//   Result()            optional if nullable
#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/errors.h"
#include "functions/aggregate/aggregate.h"

namespace millrace::aggregate {

// A timestamp of more than three fractional digits.
struct PreciseTime {
  int64_t millis = 0;
  int32_t nanos = 0;

  auto operator<=>(const PreciseTime&) const = default;  // NOLINT(modernize-use-nullptr)
};

template <typename T>
constexpr Layout kLayoutOf = std::is_same_v<T, std::string_view> ? Layout::kBytes
                             : std::is_same_v<T, Int128>         ? Layout::kBits128
                             : sizeof(T) >= 8                    ? Layout::kBits64
                             : sizeof(T) == 4                    ? Layout::kBits32
                             : sizeof(T) == 2                    ? Layout::kBits16
                                                                 : Layout::kBits8;

// Columns of a C++ type.
template <typename T>
struct Cells {
  static Column Allocate(size_t size, Arena& arena) {
    return {.values = arena.Allocate<T>(size), .layout = kLayoutOf<T>};
  }
  static T Get(const Column& column, size_t row) { return column.data<T>()[row]; }
  static void Set(const Column& column, size_t row, T value) { column.data<T>()[row] = value; }
};

template <>
struct Cells<PreciseTime> {
  static Column Allocate(size_t size, Arena& arena) {
    Column column = Cells<int64_t>::Allocate(size, arena);
    column.nanos = arena.Allocate<int32_t>(size);
    return column;
  }
  static PreciseTime Get(const Column& column, size_t row) {
    return {column.data<int64_t>()[row], column.Nanos(row)};
  }
  static void Set(const Column& column, size_t row, PreciseTime value) {
    column.data<int64_t>()[row] = value.millis;
    column.nanos[row] = value.nanos;
  }
};

template <typename T>
struct Cells<std::optional<T>> {
  static Column Allocate(size_t size, Arena& arena) {
    Column column = Cells<T>::Allocate(size, arena);
    column.nulls = arena.Allocate<uint8_t>(size);
    return column;
  }
  static std::optional<T> Get(const Column& column, size_t row) {
    return column.IsNull(row) ? std::nullopt : std::optional(Cells<T>::Get(column, row));
  }
  static void Set(const Column& column, size_t row, const std::optional<T>& value) {
    column.nulls[row] = !value.has_value();
    Cells<T>::Set(column, row, value.value_or(T()));
  }
};

template <typename State>
concept TakesNulls = requires(State state) {
  state.ApplyNull(1);
};

template <typename State, typename Argument>
class Adapter final : public Aggregate {
 public:
  explicit Adapter(const State& empty) : empty_(empty) {}

  void Start(uint32_t group_count, Arena& arena) override {
    states_ = {arena.Allocate<State>(group_count), group_count};
    std::uninitialized_fill(states_.begin(), states_.end(), empty_);
  }

  void Load(const Column* fields, Selection groups) override {
    for (size_t i = 0; i < groups.size(); ++i) Read(fields, i, states_[groups[i]]);
  }

  void Merge(const Column* fields, Selection groups) override {
    State other = empty_;
    if constexpr (requires { other.Merge(empty_); }) {
      for (size_t i = 0; i < groups.size(); ++i) {
        Read(fields, i, other);
        states_[groups[i]].Merge(other);
      }
    } else {
      throw InternalError("this aggregate cannot merge");
    }
  }

  void MergeWithView(const Column* fields, Selection groups, ValueCounts& counts) override {
    State other = empty_;
    if constexpr (requires { other.Merge(empty_, counts, 0U); }) {
      for (uint32_t row = 0; row < groups.size(); ++row) {
        Read(fields, row, other);
        states_[groups[row]].Merge(other, counts, row);
      }
    } else {
      throw InternalError("this aggregate has no view to merge");
    }
  }

  void Update(const AggregateInput& shared_input) override {
    const AggregateInput input = shared_input;  // A copy that no store can alias.
    State* states = states_.data();
    for (uint32_t row = 0; row < input.groups.size(); ++row) {
      Apply(input, row, states[input.groups[row]]);
    }
  }

  Column UpdateAndTrace(const AggregateInput& shared_input, ResultTrace trace,
                        Arena& arena) override {
    const AggregateInput input = shared_input;
    State* states = states_.data();
    const size_t size = input.groups.size();
    const Column results = ResultCells::Allocate(size + states_.size(), arena);
    for (size_t group = 0; group < states_.size(); ++group) {
      ResultCells::Set(results, size + group, states[group].Result());
    }
    for (uint32_t row = 0; row < size; ++row) {
      State& state = states[input.groups[row]];
      Apply(input, row, state);
      const auto result = state.Result();
      ResultCells::Set(results, row, result);
      if (trace.changed != nullptr) {
        trace.changed[row] |= result != ResultCells::Get(results, trace.previous[row]);
      }
    }
    return WithoutIdleNulls(results, size + states_.size());
  }

  void Save(Selection groups, Column* fields, Arena& arena) const override {
    State state = empty_;
    ForEachField(state, [&]<typename T>(size_t field, T& value) {
      const Column column = Cells<T>::Allocate(groups.size(), arena);
      for (size_t i = 0; i < groups.size(); ++i) {
        state = states_[groups[i]];
        Cells<T>::Set(column, i, value);
      }
      fields[field] = WithoutIdleNulls(column, groups.size());
    });
  }

  Column Results(Selection groups, Arena& arena) const override {
    const Column results = ResultCells::Allocate(groups.size(), arena);
    for (size_t i = 0; i < groups.size(); ++i) {
      ResultCells::Set(results, i, states_[groups[i]].Result());
    }
    return WithoutIdleNulls(results, groups.size());
  }

 private:
  using ResultCells = Cells<decltype(std::declval<State>().Result())>;

  static Column WithoutIdleNulls(Column column, size_t size) {
    column.nulls = NullsIfAny(column.nulls, static_cast<uint32_t>(size));
    return column;
  }

  template <typename Visit>
  static void ForEachField(State& state, Visit visit) {
    size_t field = 0;
    std::apply([&](auto&... values) { (visit(field++, values), ...); }, state.Fields());
  }

  static void Read(const Column* fields, size_t row, State& state) {
    ForEachField(state, [&]<typename T>(size_t field, T& value) {
      value = Cells<T>::Get(fields[field], row);
    });
  }

  static void Apply(const AggregateInput& input, uint32_t row, State& state) {
    const int sign = input.signs[row];
    if constexpr (requires { state.Apply(sign); }) {
      state.Apply(sign);
    } else if (sign != 0) {
      if constexpr (TakesNulls<State>) {
        if (input.argument.IsNull(row)) return state.ApplyNull(sign);
      }
      const Argument value = Cells<Argument>::Get(input.argument, row);
      if constexpr (requires { state.Apply(sign, value, *input.counts, row); }) {
        state.Apply(sign, value, *input.counts, row);
      } else if (sign > 0) {
        state.Accumulate(value);
      } else if constexpr (requires { state.Retract(value); }) {
        state.Retract(value);
      }
    }
  }

  const State empty_;
  std::span<State> states_;
};

template <typename Argument, typename State>
AggregateFunction Adapt(const State& empty, const std::vector<Type>& fields) {
  return {.aggregate = std::make_unique<Adapter<State, Argument>>(empty),
          .fields = fields,
          .takes_nulls = TakesNulls<State>};
}

}  // namespace millrace::aggregate
