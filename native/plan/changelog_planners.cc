// The planners of the operators that keep one row per key.
#include <algorithm>
#include <optional>
#include <utility>

#include "core/errors.h"
#include "operators/rank/bundled_ranking.h"
#include "operators/rank/changelog_normalize.h"
#include "operators/rank/deduplicate.h"
#include "operators/rank/upsert_materializer.h"
#include "plan/catalog.h"
#include "plan/mini_batch.h"
#include "plan/ranking_specs.h"

namespace millrace {
namespace {

constexpr Gap kUpsertKeyType{"an upsert key of type {} is not supported",
                             "The upsert key of the sink's input holds a `MAP`, `MULTISET`, `RAW` "
                             "or `VARIANT`, or a float inside a `ROW` or an `ARRAY`."};
constexpr Gap kThresholds{"the high threshold is not above the low one",
                          "The strategy is `ADAPTIVE`, and its high threshold is not above its low "
                          "one. Flink fails on that."};
constexpr Gap kBundledFilter{
    "under mini-batch, a filter that calls {} is not supported",
    "Under mini-batch, the filter calls a user's function, which Flink then does not open, or "
    "`CURRENT_WATERMARK`, on which Flink fails."};

bool ReadsWatermark(const Json& expression) {
  const Json& name = expression["internalName"];
  return (!name.is_null() && name.AsString().starts_with("$CURRENT_WATERMARK$")) ||
         std::ranges::any_of(expression["operands"].items(), ReadsWatermark);
}

Refusable<PlannedOperator> PlanDeduplicate(const PlanNode& node) {
  const RankingSpec ranking = ReadRanking(node, node.json["uniqueKeys"]);
  const Json& emits_insert =
      node.json["configuration"]["table.exec.deduplicate.insert-update-after-sensitive-enabled"];
  DeduplicateSpec spec{.keeps_last = node.json["keepLastRow"].AsBool(),
                       .emits_only_insertions = IsTrue(node.json["outputInsertOnly"]),
                       .emits_insert = emits_insert.is_null() || emits_insert.AsString() == "true"};
  if (HasMiniBatch(node)) {
    const Json& compacts =
        node.json["configuration"]["table.exec.deduplicate.mini-batch.compact-changes-enabled"];
    spec.bundle_size = BundleSize(node);
    spec.compacts_changes = !compacts.is_null() && compacts.AsString() == "true";
  }
  if (node.json["isRowtime"].AsBool()) {
    for (size_t field = 0; field < ranking.row_type.children.size(); ++field) {
      if (!node.IsTimeAttribute(field, TimeAttribute::kRowtime)) continue;
      spec.rowtime_field = static_cast<int>(field);
      break;
    }
    MILLRACE_CHECK(spec.rowtime_field.has_value(), "no field is marked as the rowtime");
  }
  return Planned(MakeDeduplicate(ranking, spec), ranking);
}

Refusable<PlannedOperator> PlanChangelogNormalize(const PlanNode& node) {
  const RankingSpec spec = ReadRanking(node, node.json["uniqueKeys"]);
  std::vector<JvmCall> jvm_calls;
  std::optional<NormalizeFilter> filter;
  if (const Json& condition = node.json["filterCondition"]; !condition.is_null()) {
    if (HasMiniBatch(node)) {
      if (CallsUserFunction(condition)) return Refuse(kBundledFilter, "a user's function");
      if (ReadsWatermark(condition)) return Refuse(kBundledFilter, "CURRENT_WATERMARK");
    }
    filter = {Evaluator::OfCondition(condition, spec.row_type, node.settings, jvm_calls),
              CallsUserFunction(condition)};
  }
  PlannedOperator planned = Planned(
      MakeChangelogNormalize(spec, std::move(filter), IsTrue(node.json["comparesKinds"])), spec);
  planned.jvm_calls = std::move(jvm_calls);
  if (HasMiniBatch(node)) {
    planned.op = MakeBundledRanking(std::move(planned.op), spec, {BundleChoice::Rows::kLast},
                                    BundleSize(node));
  }
  return planned;
}

// A part of a sink, so the node is ours. It has "primaryKey" and "upsertKey", and either
// "ttlMillis" or, for Flink's second version, "strategy", "high" and "low".
Refusable<PlannedOperator> PlanUpsertMaterializer(const PlanNode& node) {
  using Strategy = MaterializerSpec::Strategy;
  RankingSpec ranking = Unstamped(ReadRanking(node, node.json["primaryKey"]));
  MaterializerSpec spec{.upsert_key = node.json["upsertKey"].AsInts()};
  for (const int field : spec.upsert_key) {
    const Type& type = ranking.row_type.children.at(field);
    if (!IsSortable(type) ||
        (!type.children.empty() && SortOrder(ranking.row_type, {{field}}).has_floats())) {
      return Refuse(kUpsertKeyType, type.ToString());
    }
  }
  if (const Json& strategy = node.json["strategy"]; strategy.is_null()) {
    ranking.ttl = node.json["ttlMillis"].AsInt64();
  } else if (strategy.AsString() != "ADAPTIVE") {
    spec.strategy = strategy.AsString() == "MAP_STATE" ? Strategy::kMap : Strategy::kValue;
  } else {
    spec.strategy = Strategy::kAdaptive;
    spec.high = node.json["high"].AsInt64();
    spec.low = node.json["low"].AsInt64();
    if (spec.high <= spec.low) return Refuse(kThresholds);
  }
  return Planned(MakeUpsertMaterializer(ranking, std::move(spec)), ranking);
}

}  // namespace

OperatorEntries ChangelogOperators() {
  return {
      {"Deduplicate",
       {"stream-exec-deduplicate_1"},
       PlanDeduplicate,
       "The first and the last row, by either time, and under mini-batch."},
      {"ChangelogNormalize",
       {"stream-exec-changelog-normalize_1"},
       PlanChangelogNormalize,
       "With its filter, and under mini-batch.",
       {&kBundledFilter}},
      {"A sink's upsert materializer",
       {"SinkUpsertMaterializer", "SinkUpsertMaterializerV2"},
       PlanUpsertMaterializer,
       "Every strategy, and sinks with metadata columns.",
       {&kUpsertKeyType, &kThresholds}},
  };
}

}  // namespace millrace
