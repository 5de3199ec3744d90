// PERCENTILE. Flink counterpart: PercentileAggFunction. The accumulator has the percentages of the
// group's first row, as an array, and a view that counts the values.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "core/errors.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/stepwise.h"
#include "functions/number/decimal.h"
#include "functions/number/float_text.h"
#include "functions/number/numbers.h"
#include "functions/wrapping.h"

namespace millrace::aggregate {
namespace {

int64_t ToInteger(TypeId type, const Datum& value) {
  return type == TypeId::kTinyInt    ? value.as<int8_t>()
         : type == TypeId::kSmallInt ? value.as<int16_t>()
         : type == TypeId::kInt      ? value.as<int32_t>()
                                     : value.as<int64_t>();
}

double ToDouble(const Type& type, const Datum& value) {
  if (type.id == TypeId::kFloat) return value.as<float>();
  if (type.id == TypeId::kDouble) return value.as<double>();
  if (type.id != TypeId::kDecimal) return static_cast<double>(ToInteger(type.id, value));
  const Int128 unscaled =
      type.layout() == Layout::kBits64 ? value.as<int64_t>() : value.as<Int128>();
  return DecimalToDouble({unscaled, type.scale}, type.precision);
}

// Java's cast, of what is not negative.
int64_t ToRank(double position) {
  return std::isnan(position) ? 0 : position >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(position);
}

void CheckPercentage(const Datum& percentage) {
  if (percentage.is_null) throw UserError("java.lang.NullPointerException", "a percentage is NULL");
  const auto number = percentage.as<double>();
  if (std::isnan(number) || (number >= 0 && number <= 1)) return;
  // An aggregate does not know its JVM. An older one prints a few values with more digits.
  char digits[kMaxFloatTextSize];
  const std::string text(digits, PrintDouble(number, {.feature_version = 19}, digits));
  throw UserError("java.lang.IllegalArgumentException",
                  "Percentage of PERCENTILE should be between [0.0, 1.0], but was '" + text + "'.");
}

class Percentile final : public StepwiseOf<Datum> {
 public:
  explicit Percentile(const std::vector<Type>& arguments)
      : StepwiseOf({.fields = {ArrayOf(Type::Of(TypeId::kDouble)), Type::Of(TypeId::kRaw)},
                    .result = Nullable(arguments[1]),
                    .gives_java_objects = arguments[1].id == TypeId::kArray,
                    .views = {"valueCount"}}),
        arguments_(arguments.begin(), arguments.end()),
        is_array_(arguments[1].id == TypeId::kArray) {}

 private:
  struct Counted {
    double value;
    int64_t count;
  };

  void Read(uint32_t group, const Datum* fields) override { states_[group] = fields[0]; }
  void Write(uint32_t group, Datum* fields, Arena& /*arena*/) const override {
    fields[0] = states_[group];
  }

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    if (input.signs[row] > 0 && states_[group].is_null) {
      states_[group] = Percentages(arguments_[1].Get(input.more_arguments[0], row));
    }
    int64_t frequency = 1;
    if (arguments_.size() > 2) {
      const DatumType& type = arguments_[2];
      frequency = ToInteger(type.type().id, type.Get(input.more_arguments[1], row));
    }
    const Datum value = arguments_[0].Get(input.argument, row);
    if (value.is_null || frequency <= 0) return;

    key_.clear();
    double_.Serialize(Datum::Of(ToDouble(arguments_[0].type(), value)), key_);
    std::optional<std::string_view> stored = view(0).Get(group, key_);
    const uint64_t count = (stored ? TakeBigEndian(8, *stored) : 0) + input.signs[row] * frequency;
    if (count == 0) return view(0).Remove(group, key_);
    bytes_.clear();
    AppendBigEndian(count, 8, bytes_);
    view(0).Put(group, key_, bytes_);
  }

  Datum Percentages(const Datum& argument) {
    numbers_ = {argument};
    if (is_array_ && !argument.is_null) double_.DecodeArray(argument.bytes(), numbers_);
    std::ranges::for_each(numbers_, CheckPercentage);
    return NumbersAsArray(*arena_);
  }

  Datum NumbersAsArray(Arena& arena) const {
    bytes_.clear();
    double_.EncodeArray(numbers_, bytes_);
    return Datum::Of(CopyAligned(bytes_, arena));
  }

  // Leaves them in ascending order, and returns the sum of their counts.
  int64_t ReadValues(uint32_t group) const {
    values_.clear();
    int64_t total = 0;
    view(0).ForEach(group, [&](std::string_view key, std::string_view count) {
      values_.push_back(
          {double_.Deserialize(key).as<double>(), static_cast<int64_t>(TakeBigEndian(8, count))});
      total = WrappingAdd(total, values_.back().count);
      return true;
    });
    // By their bytes, the negative ones come last, and backwards.
    const auto negative = std::ranges::partition_point(
        values_, [](const Counted& each) { return !std::signbit(each.value); });
    std::reverse(negative, values_.end());
    std::rotate(values_.begin(), negative, values_.end());
    return total;
  }

  const Counted& ValueAt(size_t index) const {
    if (index < values_.size()) return values_[index];
    throw UserError("java.lang.IndexOutOfBoundsException", "a percentile is beyond the values");
  }

  Datum Result(uint32_t group, Arena& arena) const override {
    if (states_[group].is_null) return {};
    double_.DecodeArray(states_[group].bytes(), numbers_);
    const int64_t total = ReadValues(group);
    if (total <= 0 || numbers_.empty()) return {};

    // One walk serves all percentages, from the least to the NaNs.
    const auto position_of = [&](size_t i) {
      return numbers_[i].as<double>() * static_cast<double>(total - 1) + 1;
    };
    order_.resize(numbers_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](size_t i) {
      return std::isnan(position_of(i)) ? HUGE_VAL : position_of(i);
    });
    size_t at = 0;
    int64_t passed = values_[0].count;
    for (const size_t i : order_) {
      const double position = position_of(i);
      const int64_t below = ToRank(std::floor(position));
      const int64_t above = ToRank(std::ceil(position));
      while (passed < below) passed = WrappingAdd(passed, ValueAt(++at).count);
      const double value = values_[at].value;
      numbers_[i] = Datum::Of(passed >= above ? value
                                              : (static_cast<double>(above) - position) * value +
                                                    (position - static_cast<double>(below)) *
                                                        ValueAt(at + 1).value);
    }
    return is_array_ ? NumbersAsArray(arena) : numbers_[0];
  }

  const std::vector<DatumType> arguments_;
  const bool is_array_;
  const DatumType double_{TypeId::kDouble};
  std::string key_;
  mutable std::string bytes_;
  mutable std::vector<Datum> numbers_;
  mutable std::vector<size_t> order_;
  mutable std::vector<Counted> values_;
};

}  // namespace

AggregateFunction MakePercentile(const AggregateSignature& call) {
  const std::vector<Type>& arguments = call.arguments;
  if (arguments.size() < 2 || (arguments.size() > 2 && !IsInteger(arguments[2]))) return {};
  const Type& percentage =
      arguments[1].id == TypeId::kArray ? arguments[1].children[0] : arguments[1];
  const bool is_number = arguments[0].id >= TypeId::kTinyInt && arguments[0].id <= TypeId::kDecimal;
  if (!is_number || percentage.id != TypeId::kDouble) return {};
  AggregateFunction function = Stepwise::Offer(std::make_unique<Percentile>(arguments));
  function.takes_nulls = true;
  return function;
}

}  // namespace millrace::aggregate
