#include "plan/plan_node.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "core/errors.h"
#include "plan/catalog.h"
#include "plan/common_gaps.h"

namespace millrace {
namespace {

const OperatorEntry* FindEntry(std::string_view type) {
  for (const OperatorEntry& entry : Catalog()) {
    if (std::ranges::count(entry.nodes, type) != 0) return &entry;
  }
  return nullptr;
}

// Whether Flink applies state TTL to the node. Older compiled plans have no "state" member.
bool HasTableState(const Json& node) {
  static const std::set<std::string_view> kOlder = {"stream-exec-group-aggregate_1",
                                                    "stream-exec-global-group-aggregate_1",
                                                    "stream-exec-incremental-group-aggregate_1",
                                                    "stream-exec-join_1",
                                                    "stream-exec-rank_1",
                                                    "stream-exec-limit_1",
                                                    "stream-exec-sort-limit_1",
                                                    "stream-exec-deduplicate_1",
                                                    "stream-exec-changelog-normalize_1"};
  return !node["state"].is_null() || kOlder.contains(node["type"].AsString());
}

// As Flink's TimeUtils writes them: a whole number, a space and a unit.
std::optional<int64_t> ParseMillis(const Json& duration) {
  static const std::map<std::string_view, std::pair<int64_t, int64_t>> kMillisPerUnit = {
      {"ns", {1, 1'000'000}}, {"µs", {1, 1000}},     {"ms", {1, 1}},        {"s", {1000, 1}},
      {"min", {60'000, 1}},   {"h", {3'600'000, 1}}, {"d", {86'400'000, 1}}};
  if (duration.is_null()) return 0;
  const std::string& text = duration.AsString();
  const size_t space = text.find(' ');
  const auto unit = kMillisPerUnit.find(std::string_view(text).substr(space + 1));
  int64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || unit == kMillisPerUnit.end()) return std::nullopt;
  const auto [numerator, denominator] = unit->second;
  return static_cast<int64_t>(std::min<Int128>(Int128{count} * numerator / denominator, INT64_MAX));
}

const Json& TtlText(const Json& node, int index) {
  for (const Json& state : node["state"].items()) {
    if (state["index"].AsInt() == index) return state["ttl"];
  }
  return node["configuration"]["table.exec.state.ttl"];
}

}  // namespace

PlanNode PlanNode::Parse(std::string_view text) {
  const Json envelope = Json::Parse(text);
  PlanNode node;
  node.json = envelope["node"];
  for (const Json& type : envelope["inputTypes"].items()) {
    node.inputs.push_back(Type::FromJson(type));
  }
  node.output = Type::FromJson(node.json["outputType"]);
  node.demand = Demand::FromJson(envelope["demand"]);
  node.settings = Settings::FromJson(envelope["settings"]);
  return node;
}

bool PlanNode::IsTimeAttribute(size_t field, TimeAttribute kind) const {
  const Json& actual = ItemOf(json["outputType"]["children"], field)["kind"];
  return !actual.is_null() &&
         actual.AsString() == (kind == TimeAttribute::kRowtime ? "ROWTIME" : "PROCTIME");
}

PlannedOperator PlannedOperator::Keyed(size_t input_count) {
  PlannedOperator planned;
  planned.input_demands.assign(input_count, Demand::Everything());
  planned.keyed = true;
  planned.stateful = true;
  return planned;
}

bool CallsUserFunction(const Json& expression) {
  return !expression["userFunction"].is_null() ||
         std::ranges::any_of(expression["operands"].items(), CallsUserFunction);
}

const Json& ItemOf(const Json& list, size_t index) {
  MILLRACE_CHECK(index < list.items().size(), "a list in the plan is too short");
  return list.items()[index];
}

int64_t StateTtl(const PlanNode& node, int index) {
  return HasTableState(node.json) ? ParseMillis(TtlText(node.json, index)).value_or(0) : 0;
}

Refusable<PlannedOperator> Plan(const PlanNode& node) {
  if (const Json& cause = node.json["unwritable"]; !cause.is_null()) {
    return Refuse(kUnwritable, cause.AsString());
  }
  const OperatorEntry* entry = FindEntry(node.json["type"].AsString());
  if (entry == nullptr) return Refuse(kNoOperator);
  if (HasTableState(node.json)) {
    for (int input = 0; input < static_cast<int>(node.inputs.size()); ++input) {
      const Json& ttl = TtlText(node.json, input);
      if (!ParseMillis(ttl)) return Refuse(kBadTtl, ttl.AsString());
    }
  }
  Refusable<PlannedOperator> planned = entry->plan(node);
  if (const auto* refusal = std::get_if<Refusal>(&planned)) {
    MILLRACE_CHECK(std::ranges::count(entry->gaps, refusal->gap) != 0,
                   "the catalog does not list the reason: " + refusal->reason);
  } else if (auto other = RefuseCircumstances(node, std::get<PlannedOperator>(planned))) {
    return *other;
  }
  return planned;
}

}  // namespace millrace
