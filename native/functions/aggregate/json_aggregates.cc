// JSON_ARRAYAGG and JSON_OBJECTAGG. Flink counterparts: JsonArrayAggFunction and
// JsonObjectAggFunction. The planner has already turned their values into JSON.
#include <algorithm>
#include <variant>

#include "core/errors.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/stepwise.h"
#include "functions/json/value_printer.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::aggregate {
namespace {

constexpr std::string_view kNull = "null";

// All of the accumulator is in one view.
class JsonAggregate : public StepwiseOf<std::monostate> {
 protected:
  JsonAggregate(const std::string& view, bool skips_nulls)
      : StepwiseOf({.fields = {Type::Of(TypeId::kRaw)},
                    .result = StringType(),
                    .gives_java_objects = true,
                    .views = {view}}),
        skips_nulls_(skips_nulls) {}

  std::string_view Serialized(std::string_view text, std::string& buffer) const {
    buffer.clear();
    text_.Serialize(Datum::Of(text), buffer);
    return buffer;
  }

  const bool skips_nulls_;
  const DatumType text_{TypeId::kVarchar};
  mutable std::string bytes_;

 private:
  void Read(uint32_t /*group*/, const Datum* /*fields*/) final {}
  void Write(uint32_t /*group*/, Datum* /*fields*/, Arena& /*arena*/) const final {}
};

class JsonArrayAgg final : public JsonAggregate {
 public:
  explicit JsonArrayAgg(bool skips_nulls) : JsonAggregate("list", skips_nulls) {}

 private:
  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    const Datum item = text_.Get(input.argument, row);
    const std::string_view element = Serialized(item.is_null ? kNull : item.bytes(), bytes_);
    if (input.signs[row] < 0) {
      view(0).RemoveElement(group, element);
    } else if (!item.is_null || !skips_nulls_) {
      view(0).Append(group, element);
    }
  }

  Datum Result(uint32_t group, Arena& arena) const override {
    bytes_ = "[";
    view(0).ForEach(group, [&](std::string_view, std::string_view element) {
      if (bytes_.size() > 1) bytes_ += ',';
      bytes_ += text_.Deserialize(element).bytes();
      return true;
    });
    return Datum::Of(arena.Copy(bytes_ += ']'));
  }
};

// In the view, an empty value stands for null.
class JsonObjectAgg final : public JsonAggregate {
 public:
  explicit JsonObjectAgg(bool skips_nulls) : JsonAggregate("map", skips_nulls) {}

 private:
  struct Member {
    std::string_view name;
    std::string_view value;
  };

  void Apply(uint32_t group, const AggregateInput& input, uint32_t row) override {
    const Datum name = text_.Get(input.argument, row);
    if (name.is_null) throw UserError("java.lang.NullPointerException", "JSON_OBJECTAGG's key");
    const std::string_view key = Serialized(name.bytes(), key_);
    if (input.signs[row] < 0) return view(0).Remove(group, key);
    if (view(0).Get(group, key)) {
      throw UserError("org.apache.flink.table.api.TableException",
                      "Key '" + std::string(RepairUtf8(name.bytes(), *arena_)) +
                          "' is already present. Duplicate keys are not allowed in JSON_OBJECTAGG. "
                          "Please ensure that keys are unique.");
    }
    const Datum value = text_.Get(input.more_arguments[0], row);
    if (value.is_null && skips_nulls_) return;
    view(0).Put(group, key, Serialized(value.is_null ? "" : value.bytes(), bytes_));
  }

  Datum Result(uint32_t group, Arena& arena) const override {
    scratch_.Reset();
    members_.clear();
    view(0).ForEach(group, [&](std::string_view key, std::string_view value) {
      members_.push_back({RepairUtf8(scratch_.Copy(text_.Deserialize(key).bytes()), scratch_),
                          scratch_.Copy(text_.Deserialize(value).bytes())});
      return true;
    });
    std::ranges::stable_sort(members_, [](const Member& left, const Member& right) {
      return CompareText(left.name, right.name, true) < 0;
    });
    TextBuffer out(scratch_);
    json::ObjectWriter object(out);
    // Names that differ only where they are not UTF-8 replace each other.
    for (const Member& member : members_) {
      object.BeginMember(member.name);
      out.Append(member.value.empty() ? kNull : member.value);
    }
    object.End();
    return Datum::Of(arena.Copy(out.view()));
  }

  std::string key_;
  mutable std::vector<Member> members_;
  mutable Arena scratch_;
};

}  // namespace

AggregateFunction MakeJsonAggregate(const AggregateSignature& call) {
  if (call.distinct || !std::ranges::all_of(call.arguments, &Type::is_text)) return {};
  const bool skips_nulls = call.name.ends_with("_ABSENT_ON_NULL");
  AggregateFunction function = call.name.starts_with("JSON_ARRAYAGG")
                                   ? Stepwise::Offer(std::make_unique<JsonArrayAgg>(skips_nulls))
                                   : Stepwise::Offer(std::make_unique<JsonObjectAgg>(skips_nulls));
  function.takes_nulls = true;
  function.grows = true;
  return function;
}

}  // namespace millrace::aggregate
