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

constexpr Gap kSinkMetadata{"a sink with metadata columns is not supported",
                            "The sink writes metadata columns."};
constexpr Gap kUpsertKeyType{
    "an upsert key of type {} is not supported",
    "The upsert key of the sink's input holds a float, `MAP`, `MULTISET`, `RAW` or `VARIANT`."};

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
  PlannedOperator planned = Planned(MakeChangelogNormalize(spec, std::move(filter)), spec);
  planned.jvm_calls = std::move(jvm_calls);
  if (HasMiniBatch(node)) {
    planned.op = MakeBundledRanking(std::move(planned.op), spec, {BundleChoice::Rows::kLast},
                                    BundleSize(node));
  }
  return planned;
}

// A part of a sink, so the node is ours:
// {"primaryKey": [], "upsertKey": [], "ttlMillis": n, "storedFieldCount": n}
Refusable<PlannedOperator> PlanUpsertMaterializer(const PlanNode& node) {
  RankingSpec spec = Unstamped(ReadRanking(node, node.json["primaryKey"]));
  spec.ttl = node.json["ttlMillis"].AsInt64();
  if (node.json["storedFieldCount"].AsInt64() != std::ssize(spec.row_type.children)) {
    return Refuse(kSinkMetadata);
  }
  std::vector<SortField> fields;
  for (const int field : node.json["upsertKey"].AsInts()) {
    fields.push_back({field});
    // To Flink's equaliser a NaN equals nothing, and to a sort order everything.
    const Type& type = spec.row_type.children.at(field);
    if (!IsSortable(type) || SortOrder(spec.row_type, {{field}}).has_floats()) {
      return Refuse(kUpsertKeyType, type.ToString());
    }
  }
  std::optional<SortOrder> upsert_key;
  if (!fields.empty()) upsert_key.emplace(spec.row_type, fields);
  return Planned(MakeUpsertMaterializer(spec, std::move(upsert_key)), spec);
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
       {"SinkUpsertMaterializer"},
       PlanUpsertMaterializer,
       "The strategy `LEGACY`, which is the default.",
       {&kSinkMetadata, &kUpsertKeyType}},
  };
}

}  // namespace millrace
