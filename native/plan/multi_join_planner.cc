// The planner of Flink's StreamExecMultiJoin. Besides Flink's members, the node has "commonKeys":
// for each input, the fields by which its state is keyed.
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "operators/join/multi_join.h"
#include "plan/catalog.h"
#include "plan/join_specs.h"

namespace millrace {
namespace {

constexpr Gap kKeyTypes{"a join key of {} is not supported",
                        "Two fields that a condition equates differ in precision or scale."};
constexpr Gap kPaddedNotNull{
    "a condition's use of a NOT NULL column that a left join pads is not supported",
    "A left join pads a column that is declared `NOT NULL`, and a later condition passes it to "
    "anything but a comparison, `+`, `-` or `*`. Flink's code for `IS NULL`, for one, then "
    "overlooks the padding."};

// Whether it is one of those `fields`, or passes one to code that relies on the declared type.
bool TrustsNotNull(const Json& expression, const std::vector<bool>& fields) {
  constexpr std::array<std::string_view, 9> kCheckingCalls = {
      "$=$1", "$<>$1", "$<$1", "$<=$1", "$>$1", "$>=$1", "$+$1", "$-$1", "$*$1"};
  if (expression.is_null()) return false;
  if (const Json& field = expression["inputIndex"]; !field.is_null()) {
    return fields.at(field.AsInt());
  }
  const Json& name = expression["internalName"];
  const bool checks = !name.is_null() && std::ranges::count(kCheckingCalls, name.AsString()) != 0;
  return TrustsNotNull(expression["expr"], fields) ||
         std::ranges::any_of(expression["operands"].items(), [&](const Json& operand) {
           return (!checks || operand["inputIndex"].is_null()) && TrustsNotNull(operand, fields);
         });
}

Refusable<PlannedOperator> PlanMultiJoin(const PlanNode& node) {
  PlannedOperator planned = PlannedOperator::Keyed(node.inputs.size());
  std::vector<MultiJoinInput> inputs;
  Type joined = Type::Row({});
  std::vector<int> first_fields;
  std::vector<bool> padded_not_null;  // Of each field of `joined`.
  for (const Type& row_type : node.inputs) {
    const size_t index = inputs.size();
    first_fields.push_back(static_cast<int>(joined.children.size()));
    joined.children.insert(joined.children.end(), row_type.children.begin(),
                           row_type.children.end());
    MultiJoinInput input{.side = {.row_type = row_type,
                                  .key_fields = {},
                                  .unique_key = {},
                                  .ttl = StateTtl(node, static_cast<int>(index))},
                         .common_key = ItemOf(node.json["commonKeys"], index).AsInts()};
    for (const Json& equality : node.json["joinAttributeMap"][std::to_string(index)].items()) {
      const int field = input.side.key_fields.emplace_back(equality["rightFieldIndex"].AsInt());
      if (index == 0) continue;
      const int earlier = input.earlier_key.emplace_back(
          first_fields.at(equality["leftInputId"].AsInt()) + equality["leftFieldIndex"].AsInt());
      const std::string left = joined.children.at(earlier).ToString();
      const std::string right = row_type.children.at(field).ToString();
      if (left != right) return Refuse(kKeyTypes, left + " and " + right);
    }
    if (const Json& keys = node.json["inputUniqueKeys"]; !keys.items().empty()) {
      ChooseUniqueKey(ItemOf(keys, index), input.side);
    }
    padded_not_null.resize(joined.children.size());
    if (index == 0) {
      input.side.key_fields.clear();
    } else {
      const Json& condition = ItemOf(node.json["joinConditions"], index);
      if (TrustsNotNull(condition, padded_not_null)) return Refuse(kPaddedNotNull);
      input.is_left_join = ItemOf(node.json["joinTypes"], index).AsString() == "LEFT";
      input.condition = Evaluator::OfCondition(condition, joined, node.settings, planned.jvm_calls);
    }
    for (size_t field = first_fields.back(); field < joined.children.size(); ++field) {
      padded_not_null[field] = input.is_left_join && !joined.children[field].nullable;
    }
    inputs.push_back(std::move(input));
  }
  planned.op = MakeMultiJoin(std::move(inputs), node.demand, node.settings.batch_size);
  return planned;
}

}  // namespace

OperatorEntries MultiJoinOperators() {
  return {
      {"MultiJoin",
       {"stream-exec-multi-join_1"},
       PlanMultiJoin,
       "Inner and left joins of any number of inputs.",
       {&kKeyTypes, &kPaddedNotNull}},
  };
}

}  // namespace millrace
