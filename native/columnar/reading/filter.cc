#include "columnar/reading/filter.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/errors.h"
#include "functions/logic/order.h"
#include "functions/time/calendar.h"

namespace millrace::reading {
namespace {

// In the order of Filter::Operator.
constexpr std::array<std::string_view, 12> kOperatorNames = {
    "AND",         "OR", "NOT",     "EQUAL", "LESS", "LESS_OR_EQUAL", "GREATER", "GREATER_OR_EQUAL",
    "STARTS_WITH", "IN", "IS_NULL", "IS_NAN"};

constexpr auto kLastKey = static_cast<Int128>(~UInt128{0} >> 1);
constexpr int64_t kNanKey = 0x7FF8'0000'0000'0000;

// As the keys that Java sends: NaN has that of its canonical bits.
int64_t KeyOfDouble(double value) { return std::min(TotalOrderKey(value), kNanKey); }

bool IsFloat(const Type& type) { return type.id == TypeId::kFloat || type.id == TypeId::kDouble; }

// Calls `body` with a function from a row to its key, which is as narrow as it can be.
template <typename Body>
void WithKeys(const Type& type, const Column& column, Body body) {
  const auto own = [](const auto* values) { return [values](size_t row) { return values[row]; }; };
  const auto floats = [](const auto* values) {
    return [values](size_t row) { return KeyOfDouble(values[row]); };
  };
  if (type.id == TypeId::kFloat) return body(floats(column.data<float>()));
  if (type.id == TypeId::kDouble) return body(floats(column.data<double>()));
  if (type.is_timestamp()) {
    return body([column](size_t row) {
      return Int128{column.data<int64_t>()[row]} * kNanosPerMilli + column.Nanos(row);
    });
  }
  switch (column.layout) {
    case Layout::kBits8:
      return body(own(column.data<int8_t>()));
    case Layout::kBits16:
      return body(own(column.data<int16_t>()));
    case Layout::kBits32:
      return body(own(column.data<int32_t>()));
    case Layout::kBits64:
      return body(own(column.data<int64_t>()));
    default:
      return body(own(column.data<Int128>()));
  }
}

template <typename KeyAt>
void TestRange(KeyAt key_at, Int128 first, Int128 last, std::span<uint8_t> passes) {
  using Key = decltype(key_at(0));
  constexpr Int128 kLast = kLastKey >> (128 - 8 * sizeof(Key));
  first = std::max(first, -kLast - 1);
  last = std::min(last, kLast);
  if (first > last) {
    std::ranges::fill(passes, 0);
    return;
  }
  const auto low = static_cast<Key>(first);
  const auto high = static_cast<Key>(last);
  uint8_t* __restrict to = passes.data();
  for (size_t row = 0, size = passes.size(); row < size; ++row) {
    const Key key = key_at(row);
    to[row] = static_cast<uint8_t>(key >= low) & static_cast<uint8_t>(key <= high);
  }
}

}  // namespace

Filter::Filter(const Json& json, const Type& row_type)
    : path_(json["field"].AsInts()), type_(&row_type) {
  const auto* name = std::ranges::find(kOperatorNames, json["operator"].AsString());
  MILLRACE_CHECK(name != kOperatorNames.end(), "a filter has an unknown operator");
  operator_ = static_cast<Operator>(name - kOperatorNames.begin());
  for (const Json& operand : json["operands"].items()) operands_.emplace_back(operand, row_type);
  for (const int position : path_) type_ = &type_->children.at(position);
  for (const Json& value : json["values"].items()) {
    if (type_->layout() == Layout::kBytes) {
      const std::vector<int> bytes = value.AsInts();
      strings_.emplace_back(bytes.begin(), bytes.end());
    } else {
      keys_.push_back(Int128{value["high"].AsInt64()} << 64 |
                      static_cast<uint64_t>(value["low"].AsInt64()));
    }
  }
  std::ranges::sort(keys_);
  std::ranges::sort(strings_);
  SetKeyRange();
}

void Filter::SetKeyRange() {
  if (operator_ == Operator::kIsNan && IsFloat(*type_)) keys_ = {kNanKey};
  if (keys_.empty()) return;
  const bool below = operator_ == Operator::kLess || operator_ == Operator::kLessOrEqual;
  const bool above = operator_ == Operator::kGreater || operator_ == Operator::kGreaterOrEqual;
  first_key_ = below ? -kLastKey : keys_.front() + (operator_ == Operator::kGreater ? 1 : 0);
  last_key_ = above ? kLastKey : keys_.back() - (operator_ == Operator::kLess ? 1 : 0);
}

void Filter::AddFieldsTo(Demand& demand) const {
  for (const Filter& operand : operands_) operand.AddFieldsTo(demand);
  Demand field = Demand::Nullness();
  for (size_t i = path_.size(); i-- > 0;) field = Demand::OfField(path_[i], std::move(field));
  demand.Add(field);
}

bool Filter::Passes(Int128 key) const {
  return key >= first_key_ && key <= last_key_ &&
         (keys_.size() == 1 || std::ranges::binary_search(keys_, key));
}

bool Filter::Passes(std::string_view string) const {
  switch (operator_) {
    case Operator::kEqual:
      return string == strings_[0];
    case Operator::kLess:
      return string < strings_[0];
    case Operator::kLessOrEqual:
      return string <= strings_[0];
    case Operator::kGreater:
      return string > strings_[0];
    case Operator::kGreaterOrEqual:
      return string >= strings_[0];
    case Operator::kStartsWith:
      return string.starts_with(strings_[0]);
    default:
      return std::binary_search(strings_.begin(), strings_.end(), string);
  }
}

uint8_t* Filter::Evaluate(const Column& rows, uint32_t size, Arena& arena) const {
  uint8_t* __restrict passes = arena.Allocate<uint8_t>(size);
  if (operator_ > Operator::kNot) {
    const Column* column = &rows;
    for (const int position : path_) column = &column->fields[position];
    Test(*column, {passes, size});
    return passes;
  }
  std::memset(passes, operator_ == Operator::kOr ? 0 : 1, size);
  for (const Filter& operand : operands_) {
    const uint8_t* __restrict other = operand.Evaluate(rows, size, arena);
    const auto combine = [&](auto how) {
      std::transform(passes, passes + size, other, passes, how);
    };
    if (operator_ == Operator::kAnd) combine(std::bit_and());
    if (operator_ == Operator::kOr) combine(std::bit_or());
    if (operator_ == Operator::kNot) combine(std::bit_xor());
  }
  return passes;
}

void Filter::Test(const Column& column, std::span<uint8_t> passes) const {
  const auto size = static_cast<uint32_t>(passes.size());
  if (operator_ == Operator::kIsNull) {
    for (uint32_t row = 0; row < size; ++row) passes[row] = column.IsNull(row) ? 1 : 0;
    return;
  }
  if (column.layout == Layout::kBytes) {
    const auto* strings = column.data<std::string_view>();
    for (uint32_t row = 0; row < size; ++row) {
      passes[row] = !column.IsNull(row) && Passes(strings[row]) ? 1 : 0;
    }
    return;
  }
  WithKeys(*type_, column, [&](auto key_at) {
    TestRange(key_at, first_key_, last_key_, passes);
    if (keys_.size() <= 1) return;
    for (uint32_t row = 0; row < size; ++row) {
      if (passes[row] != 0 && !Passes(key_at(row))) passes[row] = 0;
    }
  });
  if (column.nulls == nullptr) return;
  std::transform(passes.begin(), passes.end(), column.nulls, passes.begin(),
                 [](uint8_t pass, uint8_t null) { return pass & ~null; });
}

Filter::Outcomes Filter::Foresee(const ExtentOf& extent_of) const {
  if (operator_ == Operator::kNot) {
    const Outcomes inner = operands_[0].Foresee(extent_of);
    return {inner.may_fail, inner.may_pass};
  }
  if (operator_ < Operator::kNot) {
    const bool is_and = operator_ == Operator::kAnd;
    Outcomes all{is_and, !is_and};
    for (const Filter& operand : operands_) {
      const Outcomes one = operand.Foresee(extent_of);
      all = is_and ? Outcomes{all.may_pass && one.may_pass, all.may_fail || one.may_fail}
                   : Outcomes{all.may_pass || one.may_pass, all.may_fail && one.may_fail};
    }
    return all;
  }
  const Extent extent = extent_of(path_);
  if (operator_ == Operator::kIsNull) return {extent.may_have_nulls, extent.may_have_values};
  if (!extent.may_have_values) return {false, true};
  if (!extent.bounds) return {true, true};
  const Column& bounds = *extent.bounds;
  const auto* strings = bounds.data<std::string_view>();
  const Outcomes values = bounds.layout == Layout::kBytes ? ForeseeStrings(strings[0], strings[1])
                                                          : ForeseeKeys(bounds);
  return {values.may_pass, values.may_fail || extent.may_have_nulls};
}

Filter::Outcomes Filter::ForeseeKeys(const Column& bounds) const {
  Int128 least = 0;
  Int128 greatest = 0;
  WithKeys(*type_, bounds, [&](auto key_at) {
    least = key_at(0);
    greatest = key_at(1);
  });
  if (least > greatest) return {true, true};
  if (IsFloat(*type_)) {
    // Statistics may leave NaN out or be spoilt by it, and may take one zero for the other.
    if (greatest == kNanKey || Passes(kNanKey)) return {true, true};
    if (least == 0) least = -1;
    if (greatest == -1) greatest = 0;
  }
  if (keys_.size() > 1) {
    const auto next = std::ranges::lower_bound(keys_, least);
    return {next != keys_.end() && *next <= greatest, true};
  }
  return {std::max(least, first_key_) <= std::min(greatest, last_key_),
          least < first_key_ || greatest > last_key_ || IsFloat(*type_)};
}

Filter::Outcomes Filter::ForeseeStrings(std::string_view least, std::string_view greatest) const {
  if (least > greatest) return {true, true};
  // A stretch of passing strings that holds neither bound begins at a literal between them.
  const auto next = std::lower_bound(strings_.begin(), strings_.end(), least);
  const bool has_literal = next != strings_.end() && *next <= greatest;
  const bool is_one_stretch = strings_.size() == 1;
  return {Passes(least) || Passes(greatest) || (has_literal && Passes(*next)),
          !Passes(least) || !Passes(greatest) || !is_one_stretch};
}

}  // namespace millrace::reading
