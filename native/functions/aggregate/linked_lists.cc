// LAG and ARRAY_AGG, whose accumulators hold whole lists of values. Flink counterparts:
// LagAggFunction and ArrayAggFunction, and LinkedListSerializer for their lists.
#include <algorithm>
#include <cstdint>

#include "core/errors.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/growing.h"
#include "functions/aggregate/stepwise.h"

namespace millrace::aggregate {
namespace {

using List = Growing<Datum>;

// A serialized list is its size, a bit for each NULL from the top of a byte down, and the others.
class ListCodec {
 public:
  explicit ListCodec(const Type& element) : element_(element) {}

  void AppendTo(List& list, const Datum& field, Arena& arena) const {
    std::string_view bytes = field.bytes();
    const size_t size = TakeBigEndian(4, bytes);
    const std::string_view nulls = TakeBytes(RoundUp(size, 8) / 8, bytes);
    list.Reserve(size, arena);
    for (size_t i = 0; i < size; ++i) {
      const bool is_null = (nulls[i / 8] & (0x80 >> (i % 8))) != 0;
      list.Add(is_null ? Datum() : element_.Deserialize(bytes), arena);
    }
  }

  Datum Write(const List& list, Arena& arena) const {
    const std::span<const Datum> items = list.items();
    bytes_.clear();
    AppendBigEndian(items.size(), 4, bytes_);
    bytes_.append(RoundUp(items.size(), 8) / 8, '\0');
    for (size_t i = 0; i < items.size(); ++i) {
      if (items[i].is_null) {
        bytes_[4 + i / 8] = static_cast<char>(bytes_[4 + i / 8] | (0x80 >> (i % 8)));
      } else {
        element_.Serialize(items[i], bytes_);
      }
    }
    return Datum::Of(arena.Copy(bytes_));
  }

 private:
  const DatumType element_;
  mutable std::string bytes_;
};

struct Recent {
  int32_t offset = 1;
  Datum fallback;
  List values;
};

class Lag final : public StepwiseOf<Recent> {
 public:
  Lag(const Type& type, size_t arity)
      : StepwiseOf(
            {.fields = {Type::Of(TypeId::kInt), type, Type::Of(TypeId::kRaw)}, .result = type}),
        type_(type),
        codec_(type),
        arity_(arity) {}

 private:
  void Read(uint32_t group, const Datum* fields) override {
    states_[group] = {fields[0].as<int32_t>(), fields[1], {}};
    codec_.AppendTo(states_[group].values, fields[2], *arena_);
  }

  void Write(uint32_t group, Datum* fields, Arena& arena) const override {
    fields[0] = Datum::Of(states_[group].offset);
    fields[1] = states_[group].fallback;
    fields[2] = codec_.Write(states_[group].values, arena);
  }

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    Recent& state = states_[group];
    if (arity_ > 1) state.offset = Offset(input.more_arguments[0], row);
    if (arity_ > 2) state.fallback = type_.Get(input.more_arguments[1], row);
    state.values.Add(type_.Get(input.argument, row), *arena_);
    while (std::ssize(state.values.items()) > state.offset + 1) state.values.RemoveFirst();
  }

  static int32_t Offset(const Column& offsets, uint32_t row) {
    if (offsets.IsNull(row)) throw UserError("java.lang.NullPointerException", "LAG's offset");
    const int32_t offset = offsets.data<int32_t>()[row];
    if (offset < 0) {
      throw UserError("org.apache.flink.table.api.TableException",
                      "Offset(" + std::to_string(offset) + ") should be positive.");
    }
    // Flink's limit on the list's size overflows.
    if (offset == INT32_MAX) throw UserError("java.util.NoSuchElementException", "LAG's offset");
    return offset;
  }

  Datum Result(uint32_t group, Arena& /*arena*/) const override {
    const Recent& state = states_[group];
    const std::span<const Datum> values = state.values.items();
    return std::ssize(values) > state.offset ? values.front() : state.fallback;
  }

  const DatumType type_;
  const ListCodec codec_;
  const size_t arity_;
};

struct Collected {
  List values;
  List retracted;  // Before they were added. Only a merge makes up for those.
};

class ArrayAgg final : public StepwiseOf<Collected> {
 public:
  explicit ArrayAgg(const Type& type)
      : StepwiseOf({.fields = {Type::Of(TypeId::kRaw), Type::Of(TypeId::kRaw)},
                    .result = ArrayOf(type),
                    .gives_java_objects = true}),
        type_(type),
        codec_(type) {}

 private:
  void Read(uint32_t group, const Datum* fields) override {
    states_[group] = {};
    AddFields(states_[group], fields);
  }

  void AddFields(Collected& state, const Datum* fields) {
    codec_.AppendTo(state.values, fields[0], *arena_);
    codec_.AppendTo(state.retracted, fields[1], *arena_);
  }

  void Write(uint32_t group, Datum* fields, Arena& arena) const override {
    fields[0] = codec_.Write(states_[group].values, arena);
    fields[1] = codec_.Write(states_[group].retracted, arena);
  }

  void MergeIn(uint32_t group, const Datum* fields) override {
    Collected& state = states_[group];
    AddFields(state, fields);
    const List retracted = std::exchange(state.retracted, {});
    for (const Datum& value : retracted.items()) Retract(state, value);
  }

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    const Datum value = type_.Get(input.argument, row);
    if (input.signs[row] < 0) return Retract(states_[group], value);
    states_[group].values.Add(value, *arena_);
  }

  void Retract(Collected& state, const Datum& value) {
    const std::span<const Datum> values = state.values.items();
    const auto found = std::ranges::find_if(
        values, [&](const Datum& other) { return type_.AreSame(value, other); });
    if (found == values.end()) return state.retracted.Add(value, *arena_);
    state.values.Remove(found - values.begin());
  }

  Datum Result(uint32_t group, Arena& arena) const override {
    const std::span<const Datum> values = states_[group].values.items();
    if (values.empty()) return {};
    array_.clear();
    type_.EncodeArray(values, array_);
    return Datum::Of(CopyAligned(array_, arena));
  }

  const DatumType type_;
  const ListCodec codec_;
  mutable std::string array_;
};

}  // namespace

AggregateFunction MakeLag(const AggregateSignature& call) {
  std::span<const Type> arguments = call.arguments;
  const Type type = Nullable(arguments[0]);
  if (call.retracting || call.distinct || !DatumType::IsScalar(type)) return {};
  if (arguments.size() > 1 && arguments[1].id != TypeId::kInt) return {};
  if (arguments.size() > 2) {
    // Flink does not convert the default value, so one of another scale changes as it is stored.
    const Type& fallback = arguments[2];
    if (fallback.id == TypeId::kNull) {
      arguments = arguments.first(2);
    } else if (fallback.ToString() != type.ToString() && !(fallback.is_text() && type.is_text())) {
      return {};
    }
  }
  AggregateFunction function = Stepwise::Offer(std::make_unique<Lag>(type, arguments.size()));
  function.takes_nulls = true;
  return function;
}

AggregateFunction MakeArrayAgg(const AggregateSignature& call) {
  const Type& type = call.arguments[0];
  if (!(call.retracting ? DatumType::HasEquals(type) : DatumType::IsScalar(type))) return {};
  // The views of DISTINCT do not note a NULL.
  if (call.distinct && !call.ignores_nulls) return {};
  AggregateFunction function = Stepwise::Offer(std::make_unique<ArrayAgg>(type));
  function.takes_nulls = !call.ignores_nulls;
  function.can_merge = true;
  function.grows = true;
  return function;
}

}  // namespace millrace::aggregate
