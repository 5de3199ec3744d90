// FIRST_VALUE, LAST_VALUE and SINGLE_VALUE. Flink counterparts: the *AggFunction and
// *WithRetractAggFunction classes of those names.
// Flink orders a group's values by the wall clock, whatever the task's processing time is.
#include <algorithm>
#include <cstdint>

#include "core/errors.h"
#include "core/wall_clock.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/stepwise.h"
#include "functions/wrapping.h"

namespace millrace::aggregate {
namespace {

// Both fields of these accumulators, which are NULL in an empty one unless it says otherwise.
struct Picked {
  Datum value;
  Datum number;
};

class Picking : public StepwiseOf<Picked> {
 protected:
  explicit Picking(const StepwiseShape& shape) : StepwiseOf(shape), type_(shape.result) {}

  const DatumType type_;

 private:
  void Read(uint32_t group, const Datum* fields) final { states_[group] = {fields[0], fields[1]}; }
  Datum Result(uint32_t group, Arena& /*arena*/) const final { return states_[group].value; }
  void Write(uint32_t group, Datum* fields, Arena& /*arena*/) const final {
    fields[0] = states_[group].value;
    fields[1] = states_[group].number.is_null ? EmptyNumber() : states_[group].number;
  }
  virtual Datum EmptyNumber() const { return {}; }
};

class EndValue final : public Picking {
 public:
  EndValue(End end, const Type& type)
      : Picking({.fields = {type, Type::Of(TypeId::kBigInt)}, .result = type}), end_(end) {}

 private:
  Datum EmptyNumber() const override {
    return Datum::Of<int64_t>(end_ == End::kFirst ? INT64_MAX : INT64_MIN);
  }

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    Picked& state = states_[group];
    if (end_ == End::kLast) {
      state.value = type_.Get(input.argument, row);
    } else if (state.value.is_null) {
      state = {type_.Get(input.argument, row), Datum::Of(WallClockMillis())};
    }
  }

  const End end_;
};

// The number is when the value came. One view has the times of each value, and the other the values
// of each time.
class RetractingEndValue final : public Picking {
 public:
  RetractingEndValue(End end, const Type& type)
      : Picking({.fields = {type, Type::Of(TypeId::kBigInt), Type::Of(TypeId::kRaw),
                            Type::Of(TypeId::kRaw)},
                 .result = type,
                 .views = {"valueToOrderMap", "orderToValueMap"}}),
        end_(end) {}

 private:
  // The list that one of the views has for a key.
  class Entry {
   public:
    Entry(size_t view, DatumType key, DatumType element)
        : view_number_(view), key_type_(std::move(key)), element_type_(std::move(element)) {}

    // Its strings last until the next change to a view.
    std::vector<Datum>& Read(const RetractingEndValue& owner, uint32_t group, const Datum& key) {
      view_ = &owner.view(view_number_);
      group_ = group;
      key_.clear();
      key_type_.Serialize(key, key_);
      elements_.clear();
      if (const auto list = view_->Get(group, key_))
        element_type_.DeserializeArray(*list, elements_);
      return elements_;
    }
    void WriteBack() {
      if (elements_.empty()) return view_->Remove(group_, key_);
      element_type_.SerializeArray(elements_, list_);
      view_->Put(group_, key_, list_);
    }

   private:
    const size_t view_number_;
    const DatumType key_type_;
    const DatumType element_type_;
    DataView* view_ = nullptr;
    uint32_t group_ = 0;
    std::string key_;
    std::string list_;
    std::vector<Datum> elements_;
  };

  static constexpr size_t kTimesView = 0;
  static constexpr size_t kValuesView = 1;

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    const Datum value = type_.Get(input.argument, row);
    input.signs[row] > 0 ? Accumulate(group, value) : Retract(group, value);
  }

  void Accumulate(uint32_t group, const Datum& value) {
    const int64_t now = WallClockMillis();
    times_.Read(*this, group, value).push_back(Datum::Of(now));
    times_.WriteBack();
    values_.Read(*this, group, Datum::Of(now)).push_back(value);
    values_.WriteBack();
    Picked& state = states_[group];
    if (state.number.is_null || (state.number.as<int64_t>() > now) == (end_ == End::kFirst)) {
      state = {value, Datum::Of(now)};
    }
  }

  // It takes back the value's earliest occurrence, at either end.
  void Retract(uint32_t group, const Datum& value) {
    std::vector<Datum>& times = times_.Read(*this, group, value);
    if (times.empty()) return;
    const Datum time = times.front();
    times.erase(times.begin());
    times_.WriteBack();

    std::vector<Datum>& values = values_.Read(*this, group, time);
    if (values.empty()) return;
    const auto found = std::ranges::find_if(
        values, [&](const Datum& other) { return type_.AreSame(value, other); });
    if (found != values.end()) {
      values.erase(found);
      values_.WriteBack();
    }
    if (type_.AreSame(value, states_[group].value)) PickAgain(group);
  }

  // Times are positive, so their keys are in order.
  void PickAgain(uint32_t group) {
    Picked& state = states_[group];
    const auto start = state.number.as<int64_t>();
    state = {};
    view(kValuesView).ForEach(group, [&](std::string_view key, std::string_view) {
      const auto time = static_cast<int64_t>(TakeBigEndian(8, key));
      const bool qualifies = end_ == End::kFirst ? time >= start : time <= start;
      if (qualifies) state.number = Datum::Of(time);
      return qualifies == (end_ == End::kLast);
    });
    if (state.number.is_null) return;
    const std::vector<Datum>& values = values_.Read(*this, group, state.number);
    MILLRACE_CHECK(!values.empty(), "a time has no values");
    state.value = type_.Copy(end_ == End::kFirst ? values.front() : values.back(), *arena_);
  }

  const End end_;
  Entry times_{kTimesView, type_, DatumType(TypeId::kBigInt)};
  Entry values_{kValuesView, DatumType(TypeId::kBigInt), type_};
};

// The number counts the rows.
class SingleValue final : public Picking {
 public:
  explicit SingleValue(const Type& type)
      : Picking({.fields = {type, Type::Of(TypeId::kInt)}, .result = type, .is_nested = false}) {}

 private:
  [[noreturn]] static void Fail() {
    throw UserError("org.apache.flink.table.api.TableRuntimeException",
                    "SingleValueAggFunction received more than one element.");
  }

  Datum EmptyNumber() const override { return Datum::Of(int32_t{0}); }

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    const auto count = states_[group].number.as<int32_t>();
    const bool adds = input.signs[row] > 0;
    if (adds ? count > 0 : count != 0 && count != 1) Fail();
    states_[group] = {adds ? type_.Get(input.argument, row) : Datum(),
                      Datum::Of(WrappingAdd<int32_t>(count, input.signs[row]))};
  }

  // As in Flink, an empty partial takes the place of a value.
  void MergeIn(uint32_t group, const Datum* fields) override {
    const auto count = states_[group].number.as<int32_t>();
    const auto added = fields[1].as<int32_t>();
    const int32_t total = WrappingAdd(count, added);
    if (total > 1) Fail();
    states_[group] = {total == 0 && added < 0 ? Datum() : fields[0], Datum::Of(total)};
  }
};

}  // namespace

AggregateFunction MakeEndValue(End end, const AggregateSignature& call) {
  const Type type = Nullable(call.arguments[0]);
  if (call.arguments.size() != 1 || !DatumType::IsScalar(type)) return {};
  if (!call.retracting) return Stepwise::Offer(std::make_unique<EndValue>(end, type));
  if (!DatumType::HasEquals(type)) return {};
  return Stepwise::Offer(std::make_unique<RetractingEndValue>(end, type));
}

AggregateFunction MakeSingleValue(const AggregateSignature& call) {
  const Type type = Nullable(call.arguments[0]);
  if (call.distinct || !DatumType::IsScalar(type)) return {};
  AggregateFunction function = Stepwise::Offer(std::make_unique<SingleValue>(type));
  function.takes_nulls = true;
  function.can_merge = true;
  return function;
}

}  // namespace millrace::aggregate
