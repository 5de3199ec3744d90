#include "plan/plan_report.h"

#include <initializer_list>
#include <string_view>
#include <utility>

namespace millrace {
namespace {

std::string Object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  std::string json = "{";
  for (const auto& [name, value] : members) {
    json.append(json.size() > 1 ? "," : "").append(JsonQuote(name)).append(":").append(value);
  }
  return json + "}";
}

template <typename T, typename ToJson>
std::string Array(const std::vector<T>& items, ToJson to_json) {
  std::string json = "[";
  for (const T& item : items) json.append(json.size() > 1 ? "," : "").append(to_json(item));
  return json + "]";
}

std::string Bool(bool value) { return value ? "true" : "false"; }
std::string Id(int id) { return std::to_string(id); }
std::string QuotedDemand(const Demand& demand) { return JsonQuote(demand.ToJson()); }

std::string Call(const JvmCall& call) {
  return Object({{"arguments", Array(call.arguments, Id)},
                 {"condition", call.condition ? Id(*call.condition) : "null"},
                 {"results", Array(call.results, Id)},
                 {"standby", Bool(call.standby)},
                 {"inner", Bool(call.inner)}});
}

}  // namespace

std::string ReportPlan(const Refusable<PlannedOperator>& plan) {
  if (const auto* refusal = std::get_if<Refusal>(&plan)) {
    return Object({{"refusal", JsonQuote(refusal->reason)}});
  }
  const auto& planned = std::get<PlannedOperator>(plan);
  return Object(
      {{"inputDemands", Array(planned.input_demands, QuotedDemand)},
       {"jvmCalls", Array(planned.jvm_calls, Call)},
       {"jvmAggregates", Array(planned.jvm_aggregates, JsonQuote)},
       {"tableFunctionDemand",
        planned.table_function_demand ? QuotedDemand(*planned.table_function_demand) : "null"},
       {"followsFirstWatermark", Bool(planned.follows_first_watermark)},
       {"keyed", Bool(planned.keyed)},
       {"keepsWatermark", Bool(planned.keeps_watermark)},
       {"forwardsRows", Bool(planned.forwards_rows)},
       {"stateful", Bool(planned.stateful)},
       {"kernelCalls", planned.kernel_calls ? Array(*planned.kernel_calls, Id) : "null"}});
}

}  // namespace millrace
