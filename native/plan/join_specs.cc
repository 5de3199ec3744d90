#include "plan/join_specs.h"

#include <map>
#include <string>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

JoinSideSpec ReadSide(const Type& row_type, const Json& key_fields, const Json& upsert_keys) {
  JoinSideSpec side{row_type, key_fields.AsInts(), std::nullopt};
  ChooseUniqueKey(upsert_keys, side);
  return side;
}

}  // namespace

// Follows JoinUtil.analyzeJoinInput: the first shortest, of those within the join key if any is.
void ChooseUniqueKey(const Json& unique_keys, JoinSideSpec& side) {
  const auto cost = [&](const std::vector<int>& key) {
    return std::pair(!side.KeyContains(key), key.size());
  };
  for (const Json& unique_key : unique_keys.items()) {
    std::vector<int> fields = unique_key.AsInts();
    if (!side.unique_key || cost(fields) < cost(*side.unique_key)) {
      side.unique_key = std::move(fields);
    }
  }
}

PlannedOperator PlanAnyJoin(const PlanNode& node, const Json& join, const JoinMaker& make) {
  static const std::map<std::string, JoinType> kTypes = {
      {"INNER", JoinType::kInner}, {"LEFT", JoinType::kLeft}, {"RIGHT", JoinType::kRight},
      {"FULL", JoinType::kFull},   {"SEMI", JoinType::kSemi}, {"ANTI", JoinType::kAnti}};
  const auto type = kTypes.find(join["joinType"].AsString());
  MILLRACE_CHECK(type != kTypes.end(),
                 "the join type " + join["joinType"].AsString() + " is unknown");
  JoinSpec spec{
      .type = type->second,
      .sides = {ReadSide(node.inputs.at(0), join["leftKeys"], node.json["leftUpsertKeys"]),
                ReadSide(node.inputs.at(1), join["rightKeys"], node.json["rightUpsertKeys"])},
      .demand = node.demand,
      .batch_size = node.settings.batch_size};
  for (const int side : {kLeft, kRight}) spec.sides[side].ttl = StateTtl(node, side);
  const auto filters = join["filterNulls"].items();
  for (size_t i = 0; i < filters.size(); ++i) {
    if (filters[i].AsBool()) spec.null_filters.push_back(static_cast<int>(i));
  }

  PlannedOperator planned = PlannedOperator::Keyed(2);
  std::optional<Evaluator> condition;
  if (const Json& residual = join["nonEquiCondition"]; !residual.is_null()) {
    std::vector<Type> fields = node.inputs.at(0).children;
    fields.insert(fields.end(), node.inputs.at(1).children.begin(),
                  node.inputs.at(1).children.end());
    condition = Evaluator::OfCondition(residual, Type::Row(std::move(fields)), node.settings,
                                       planned.jvm_calls);
  }
  planned.forwards_rows = EmitsLeftRowsOnly(spec.type);
  planned.op = make(std::move(spec), std::move(condition));
  return planned;
}

}  // namespace millrace
