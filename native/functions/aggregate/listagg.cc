// LISTAGG. Flink counterparts: ListAggFunction, ListAggWithRetractAggFunction and
// ListAggWsWithRetractAggFunction.
#include <algorithm>

#include "functions/aggregate/families.h"
#include "functions/aggregate/growing.h"
#include "functions/aggregate/stepwise.h"

namespace millrace::aggregate {
namespace {

Datum Comma() { return Datum::Of(std::string_view(",")); }

struct Joined {
  Datum delimiter = Comma();
  bool is_null = true;
  Growing<char> text;  // So a group's results in one trace share their bytes.
};

class ListAgg final : public StepwiseOf<Joined> {
 public:
  explicit ListAgg(bool has_delimiter)
      : StepwiseOf(
            {.fields = {StringType(), StringType()}, .result = StringType(), .is_nested = false}),
        has_delimiter_(has_delimiter) {}

 private:
  void Read(uint32_t group, const Datum* fields) override {
    states_[group] = {};
    MergeIn(group, fields);
  }

  void Write(uint32_t group, Datum* fields, Arena& arena) const override {
    fields[0] = states_[group].delimiter;
    fields[1] = Result(group, arena);
  }

  void MergeIn(uint32_t group, const Datum* fields) override { Add(group, fields[0], fields[1]); }

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    Add(group, has_delimiter_ ? text_.Get(input.more_arguments[0], row) : Comma(),
        text_.Get(input.argument, row));
  }

  // A NULL delimiter makes the result NULL, and the next value starts it again.
  void Add(uint32_t group, const Datum& delimiter, const Datum& value) {
    Joined& state = states_[group];
    state.delimiter = delimiter;
    if (value.is_null) return;
    if (state.is_null) {
      state = {delimiter, false, Growing<char>(value.bytes())};
    } else if (delimiter.is_null) {
      state.is_null = true;
    } else {
      state.text.Append(delimiter.bytes(), *arena_);
      state.text.Append(value.bytes(), *arena_);
    }
  }

  Datum Result(uint32_t group, Arena& /*arena*/) const override {
    const std::span<const char> text = states_[group].text.items();
    return states_[group].is_null ? Datum() : Datum::Of(std::string_view(text.data(), text.size()));
  }

  const bool has_delimiter_;
  const DatumType text_{TypeId::kVarchar};
};

struct Delimited {
  Datum delimiter = Comma();
};

// The second view has the values that were retracted before they were added. Only a merge reads it.
class RetractingListAgg final : public StepwiseOf<Delimited> {
 public:
  explicit RetractingListAgg(bool has_delimiter)
      : StepwiseOf({.fields = Fields(has_delimiter),
                    .result = StringType(),
                    .views = {"list", "retractList"}}),
        has_delimiter_(has_delimiter) {}

 private:
  static std::vector<Type> Fields(bool has_delimiter) {
    std::vector<Type> fields(2, Type::Of(TypeId::kRaw));
    if (has_delimiter) fields.push_back(StringType());
    return fields;
  }

  void Read(uint32_t group, const Datum* fields) override {
    if (has_delimiter_) states_[group].delimiter = fields[2];
  }

  void Write(uint32_t group, Datum* fields, Arena& /*arena*/) const override {
    if (has_delimiter_) fields[2] = states_[group].delimiter;
  }

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    if (has_delimiter_) states_[group].delimiter = text_.Get(input.more_arguments[0], row);
    bytes_.clear();
    text_.Serialize(text_.Get(input.argument, row), bytes_);
    if (input.signs[row] > 0) {
      view(0).Append(group, bytes_);
    } else if (!view(0).RemoveElement(group, bytes_)) {
      view(1).Append(group, bytes_);
    }
  }

  Datum Result(uint32_t group, Arena& arena) const override {
    const Datum& delimiter = states_[group].delimiter;
    if (delimiter.is_null) return {};
    bool is_empty = true;
    bytes_.clear();
    view(0).ForEach(group, [&](std::string_view, std::string_view element) {
      if (!std::exchange(is_empty, false)) bytes_ += delimiter.bytes();
      bytes_ += text_.Deserialize(element).bytes();
      return true;
    });
    return is_empty ? Datum() : Datum::Of(arena.Copy(bytes_));
  }

  const bool has_delimiter_;
  const DatumType text_{TypeId::kVarchar};
  mutable std::string bytes_;
};

}  // namespace

AggregateFunction MakeListAgg(const AggregateSignature& call) {
  if (!std::ranges::all_of(call.arguments, &Type::is_text)) return {};
  const bool has_delimiter = call.arguments.size() > 1;
  AggregateFunction function =
      call.retracting ? Stepwise::Offer(std::make_unique<RetractingListAgg>(has_delimiter))
                      : Stepwise::Offer(std::make_unique<ListAgg>(has_delimiter));
  function.takes_nulls = !call.retracting;
  function.can_merge = !call.retracting;
  function.grows = true;
  return function;
}

}  // namespace millrace::aggregate
