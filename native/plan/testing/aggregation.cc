#include "plan/testing/aggregation.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

template <typename Items, typename ToJson>
std::string JsonArray(const Items& items, ToJson to_json) {
  std::string json = "[";
  for (const auto& item : items) json += (json.size() > 1 ? "," : "") + std::string(to_json(item));
  return json + "]";
}

const char* JsonBool(bool value) { return value ? "true" : "false"; }

std::string CallJson(const CallSpec& call) {
  return R"({"internalName": "$)" + call.name + R"($1", "approximate": false, "argList": [)" +
         (call.argument < 0 ? "" : std::to_string(call.argument)) + R"(], "filterArg": )" +
         std::to_string(call.filter) + R"(, "distinct": )" + JsonBool(call.distinct) + "}";
}

std::string TypeJson(const std::string& text) {
  std::string root;
  int precision = 0;
  int scale = 0;
  std::istringstream(text) >> root >> precision >> scale;
  return R"({"type": ")" + root + R"(", "precision": )" + std::to_string(precision) +
         R"(, "scale": )" + std::to_string(scale) + "}";
}

Type RowType(const std::vector<std::string>& fields) {
  return Type::FromJson(Json::Parse(RowTypeJson(fields)));
}

}  // namespace

std::string RowTypeJson(const std::vector<std::string>& fields) {
  return R"({"type": "ROW", "children": )" + JsonArray(fields, TypeJson) + "}";
}

Refusable<PlannedOperator> PlanAggregation(const AggregationSpec& spec) {
  PlanNode node;
  node.json = Json::Parse(
      "{" + spec.more_members + R"("type": "stream-exec-)" + spec.node + R"(_1", "grouping": )" +
      JsonArray(spec.grouping, [](int field) { return std::to_string(field); }) +
      R"(, "aggCalls": )" + JsonArray(spec.calls, CallJson) + R"(, "aggCallNeedRetractions": )" +
      JsonArray(spec.calls, [&](const CallSpec&) { return JsonBool(spec.retracts); }) +
      R"(, "needRetraction": )" + JsonBool(spec.retracts) + R"(, "generateUpdateBefore": )" +
      JsonBool(spec.update_before) + "}");
  node.inputs = {RowType(spec.input)};
  node.output = RowType(spec.output);
  node.demand = spec.demand;
  node.settings = spec.settings;
  return Plan(node);
}

PlannedOperator Planned(const AggregationSpec& spec) {
  Refusable<PlannedOperator> planned = PlanAggregation(spec);
  MILLRACE_CHECK(planned.index() == 0, std::get<Refusal>(planned).reason);
  return std::get<PlannedOperator>(std::move(planned));
}

Aggregation::Aggregation(const AggregationSpec& spec)
    : KeyedHarness([spec] { return Planned(spec).op; }, {RowType(spec.input)},
                   RowType(spec.output)) {}

Lines Aggregation::Feed(const Lines& rows, size_t cut) {
  Lines emitted;
  for (size_t first = 0; first < rows.size(); first += cut) {
    const Lines lines =
        Process(Lines(&rows[first], &rows[first] + std::min(cut, rows.size() - first)));
    emitted.insert(emitted.end(), lines.begin(), lines.end());
  }
  return emitted;
}

}  // namespace millrace
