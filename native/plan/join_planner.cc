#include "plan/join_planner.h"

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "functions/wrapping.h"
#include "operators/join/interval_join.h"
#include "operators/join/regular_join.h"
#include "operators/join/temporal_join.h"
#include "operators/join/window_join.h"
#include "plan/windowing.h"

namespace millrace {
namespace {

// Follows JoinUtil.analyzeJoinInput: a unique key within the join key, or else the first shortest.
JoinSideSpec ReadSide(const Type& row_type, const Json& key_fields, const Json& upsert_keys) {
  JoinSideSpec side{row_type, key_fields.AsInts(), std::nullopt};
  for (const Json& upsert_key : upsert_keys.items()) {
    const std::vector<int> fields = upsert_key.AsInts();
    const bool is_in_key = side.KeyContains(fields);
    if (is_in_key || !side.unique_key || fields.size() < side.unique_key->size()) {
      side.unique_key = fields;
    }
    if (is_in_key) break;
  }
  return side;
}

// `make` gets the JoinSpec and the condition, and returns the operator.
template <typename Make>
Refusable<PlannedOperator> PlanAnyJoin(const PlanNode& node, const Json& join, Make make) {
  static const std::map<std::string, JoinType> kTypes = {
      {"INNER", JoinType::kInner}, {"LEFT", JoinType::kLeft}, {"RIGHT", JoinType::kRight},
      {"FULL", JoinType::kFull},   {"SEMI", JoinType::kSemi}, {"ANTI", JoinType::kAnti}};
  const auto type = kTypes.find(join["joinType"].AsString());
  if (type == kTypes.end()) {
    return Refuse("the join type " + join["joinType"].AsString() + " is not supported");
  }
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
    std::vector<Type> fields = node.inputs[0].children;
    fields.insert(fields.end(), node.inputs[1].children.begin(), node.inputs[1].children.end());
    condition = Evaluator::OfCondition(residual, Type::Row(std::move(fields)), node.settings,
                                       planned.jvm_calls);
  }
  planned.forwards_rows = EmitsLeftRowsOnly(spec.type);
  planned.op = make(std::move(spec), std::move(condition));
  return planned;
}

}  // namespace

Refusable<PlannedOperator> PlanJoin(const PlanNode& node) {
  return PlanAnyJoin(node, node.json["joinSpec"], MakeRegularJoin);
}

Refusable<PlannedOperator> PlanWindowJoin(const PlanNode& node) {
  const Json& left = node.json["leftWindowing"];
  const Json& right = node.json["rightWindowing"];
  const Refusable<int64_t> zone_offset = PlanZoneOffset(left, node.settings);
  if (const auto* refusal = std::get_if<Refusal>(&zone_offset)) return *refusal;
  return PlanAnyJoin(
      node, node.json["joinSpec"], [&](JoinSpec join, std::optional<Evaluator> condition) {
        const bool has_effects =
            condition && CallsUserFunction(node.json["joinSpec"]["nonEquiCondition"]);
        return MakeWindowJoin(
            {.join = std::move(join),
             .window_end_fields = {left["windowEnd"].AsInt(), right["windowEnd"].AsInt()},
             .zone_offset = std::get<int64_t>(zone_offset),
             .condition_has_effects = has_effects},
            std::move(condition));
      });
}

Refusable<PlannedOperator> PlanIntervalJoin(const PlanNode& node) {
  const Json& bounds = node.json["intervalJoinSpec"]["windowBounds"];
  const int64_t lower = bounds["leftLowerBound"].AsInt64();
  const int64_t upper = bounds["leftUpperBound"].AsInt64();
  if (upper < lower) return Refuse("the interval is empty");
  IntervalJoinSpec spec{.join = {},
                        .reaches = {WrappingSubtract(int64_t{0}, lower), upper},
                        .clean_up_delay = node.json["cleanUpDelayMillis"].AsInt64()};
  if (bounds["isEventTime"].AsBool()) {
    spec.rowtime_fields = {bounds["leftTimeIndex"].AsInt(), bounds["rightTimeIndex"].AsInt()};
  }
  return PlanAnyJoin(node, node.json["intervalJoinSpec"]["joinSpec"],
                     [&](JoinSpec join, std::optional<Evaluator> condition) {
                       spec.join = std::move(join);
                       return MakeIntervalJoin(std::move(spec), std::move(condition));
                     });
}

Refusable<PlannedOperator> PlanTemporalJoin(const PlanNode& node) {
  const std::array fields = {node.json["leftTimeAttributeIndex"].AsInt(),
                             node.json["rightTimeAttributeIndex"].AsInt()};
  if (fields[kRight] < 0) return Refuse("a temporal join on processing time is not supported");
  return PlanAnyJoin(
      node, node.json["joinSpec"], [&](JoinSpec join, std::optional<Evaluator> condition) {
        return MakeTemporalJoin({std::move(join), fields, node.json["retentionMillis"].AsInt64()},
                                std::move(condition));
      });
}

}  // namespace millrace
