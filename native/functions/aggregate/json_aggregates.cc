// JSON_ARRAYAGG and JSON_OBJECTAGG. Flink counterparts: JsonArrayAggFunction and
// JsonObjectAggFunction. The planner has already turned their values into JSON.
#include <algorithm>
#include <variant>

#include "core/errors.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/stepwise.h"
#include "functions/text/text.h"

namespace millrace::aggregate {
namespace {

constexpr std::string_view kNull = "null";

// The size of the character that `text` begins with or, negated, of what Java's decoder replaces.
int LeadingCharacter(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return -1;
  const int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  if (byte(1) < lowest || byte(1) > (lead == 0xF4 ? 0x8F : 0xBF)) return -1;
  const int size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (int i = 2; i < size; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return -i;
  }
  const bool is_surrogate = lead == 0xED && byte(1) >= 0xA0;
  return is_surrogate ? -size : size;
}

// What a Java String makes of the text.
std::string_view Repaired(std::string_view text, Arena& arena) {
  if (IsValidUtf8(text)) return arena.Copy(text);
  std::string repaired;
  while (!text.empty()) {
    const int size = LeadingCharacter(text);
    repaired += size > 0 ? text.substr(0, size) : "\uFFFD";
    text.remove_prefix(std::abs(size));
  }
  return arena.Copy(repaired);
}

// With Jackson's escapes.
void AppendQuoted(std::string_view text, std::string& to) {
  constexpr std::string_view kEscaped = "\"\\\b\t\n\f\r";
  constexpr std::string_view kEscapes = "\"\\btnfr";
  constexpr std::string_view kHex = "0123456789ABCDEF";
  to += '"';
  for (const char c : text) {
    if (static_cast<uint8_t>(c) >= 0x20 && c != '"' && c != '\\') {
      to += c;
    } else if (const size_t escape = kEscaped.find(c); escape != kEscaped.npos) {
      to.append({'\\', kEscapes[escape]});
    } else {
      to.append("\\u00").append({kHex[c >> 4], kHex[c & 15]});
    }
  }
  to += '"';
}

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
                      "Key '" + std::string(Repaired(name.bytes(), *arena_)) +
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
      members_.push_back({Repaired(text_.Deserialize(key).bytes(), scratch_),
                          scratch_.Copy(text_.Deserialize(value).bytes())});
      return true;
    });
    std::ranges::stable_sort(members_, [](const Member& left, const Member& right) {
      return CompareText(left.name, right.name, true) < 0;
    });
    bytes_ = "{";
    for (size_t i = 0; i < members_.size(); ++i) {
      // Names that differ only where they are not UTF-8 replace each other.
      if (i + 1 < members_.size() && members_[i].name == members_[i + 1].name) continue;
      if (bytes_.size() > 1) bytes_ += ',';
      AppendQuoted(members_[i].name, bytes_);
      bytes_.append(":").append(members_[i].value.empty() ? kNull : members_[i].value);
    }
    return Datum::Of(arena.Copy(bytes_ += '}'));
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
