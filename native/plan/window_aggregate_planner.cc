// Flink counterparts: StreamExecWindowAggregate with its Local and Global siblings, and
// StreamExecGroupWindowAggregate.
#include <optional>
#include <string>
#include <utility>

#include "operators/window/group_window_aggregate.h"
#include "operators/window/session_aggregate.h"
#include "operators/window/window_aggregate.h"
#include "plan/aggregate_calls.h"
#include "plan/catalog.h"
#include "plan/row_failures.h"
#include "plan/windowing.h"

namespace millrace {
namespace {

constexpr std::string_view kLocalNode = "stream-exec-local-window-aggregate_1";
constexpr std::string_view kGlobalNode = "stream-exec-global-window-aggregate_1";

enum class Phase : uint8_t { kOnly, kLocal, kGlobal };

// An operator that keeps an accumulator per key and window, and reads the node's input. All of it
// but `op`.
struct WindowedCalls {
  WindowedCalls(const PlanNode& node, const Slicing& windows, bool merges)
      : retracts(IsTrue(node.json["needRetraction"])),
        grouping(node.json["grouping"].AsInts()),
        accumulators(PlanAggregates(
            node,
            {.calls = node.json["aggCalls"],
             .input = node.inputs.at(0),
             .retracting = std::vector<bool>(node.json["aggCalls"].items().size(), retracts),
             .options = {.count_rows = retracts},
             .merges = merges},
            planned)) {
    planned.input_demands = {AggregationDemand(accumulators, grouping)};
    if (windows.is_event_time()) planned.input_demands[0].Add(Demand::OfField(windows.field));
    planned.keyed = planned.stateful = true;
  }

  PlannedOperator planned;
  bool retracts;
  std::vector<int> grouping;
  Accumulators accumulators;
};

std::optional<PackedRows> PackedRowsOf(const PlanNode& node) {
  if (!IsTrue(node.json["isTableAggregate"])) return std::nullopt;
  const std::vector<Type>& fields = node.output.children;
  const auto key_size = static_cast<uint32_t>(node.json["grouping"].items().size());
  return PackedRows{
      Type::Row({fields.begin() + key_size, fields.end() - std::ssize(ReadWindowProperties(node))}),
      key_size, node.settings.batch_size};
}

// Only a group window tells the clock from the watermark, and forgets the latter in a restore.
PlannedOperator PlanSessions(const PlanNode& node, const Slicing& windows, bool is_group_window) {
  WindowedCalls calls(node, windows, true);
  SessionSpec sessions{.windows = windows,
                       .heeds_watermark = !is_group_window || windows.is_event_time(),
                       .batch_size = node.settings.batch_size};
  if (windows.source == Slicing::Source::kWindowEnd) {
    sessions.start_field = node.json["windowing"]["windowStart"].AsInt();
    calls.planned.input_demands[0].Add(Demand::OfField(sessions.start_field));
  }
  calls.planned.keeps_watermark = !is_group_window;
  calls.planned.op = MakeSessionAggregate({.input = node.inputs.at(0),
                                           .grouping = calls.grouping,
                                           .sessions = sessions,
                                           .properties = ReadWindowProperties(node),
                                           .retracts = calls.retracts,
                                           .packed = PackedRowsOf(node),
                                           .rejects_null_rowtime = !is_group_window},
                                          std::move(calls.accumulators));
  return std::move(calls.planned);
}

Refusable<PlannedOperator> PlanGroupWindowAggregate(const PlanNode& node) {
  const Refusable<Slicing> read = PlanGroupWindows(node);
  if (const auto* refusal = std::get_if<Refusal>(&read)) return *refusal;
  const auto& windows = std::get<Slicing>(read);
  if (node.json["window"]["kind"].AsString() == "SESSION") return PlanSessions(node, windows, true);

  const auto millis = [&](std::string_view fact) {
    return node.json[fact].is_null() ? std::nullopt : std::optional(node.json[fact].AsInt64());
  };
  const GroupWindowSpec spec{.windows = windows,
                             .counts_rows = !node.json["window"]["isTimeWindow"].AsBool(),
                             .early_delay = millis("earlyFireMillis"),
                             .late_delay = millis("lateFireMillis"),
                             .allowed_lateness = millis("allowedLatenessMillis").value_or(0)};
  WindowedCalls calls(node, windows, windows.shape == Slicing::Shape::kHop && !spec.counts_rows);
  calls.planned.op = MakeGroupWindowAggregate({.input = node.inputs.at(0),
                                               .output = node.output,
                                               .grouping = calls.grouping,
                                               .spec = spec,
                                               .properties = ReadWindowProperties(node),
                                               .retracts = calls.retracts,
                                               .packed = PackedRowsOf(node),
                                               .batch_size = node.settings.batch_size},
                                              std::move(calls.accumulators));
  return std::move(calls.planned);
}

Refusable<PlannedOperator> PlanPhase(const PlanNode& node, Phase phase) {
  const Refusable<Slicing> planned_slicing = PlanSlicing(node);
  if (const auto* refusal = std::get_if<Refusal>(&planned_slicing)) return *refusal;
  const auto& slicing = std::get<Slicing>(planned_slicing);
  if (HasSessions(node)) return PlanSessions(node, slicing, false);
  WindowAggregateOptions options{.input = node.inputs.at(0),
                                 .grouping = node.json["grouping"].AsInts(),
                                 .slicing = slicing,
                                 .properties = ReadWindowProperties(node),
                                 .retracts = IsTrue(node.json["needRetraction"]),
                                 .batch_size = node.settings.batch_size};

  const Json& calls = node.json["aggCalls"];
  const Type input =
      phase == Phase::kGlobal ? Type::FromJson(node.json["localAggInputRowType"]) : options.input;
  PlannedOperator result;
  Accumulators accumulators = PlanAggregates(
      node,
      {.calls = calls,
       .input = input,
       .retracting = std::vector<bool>(calls.items().size(), options.retracts),
       .options = {.count_rows = options.retracts || slicing.shape == Slicing::Shape::kHop},
       .merges = phase != Phase::kOnly || slicing.shares_slices()},
      result);

  Demand demand = phase == Phase::kGlobal ? Demand::Everything()
                                          : AggregationDemand(accumulators, options.grouping);
  if (slicing.is_event_time()) demand.Add(Demand::OfField(slicing.field));
  const auto make = phase == Phase::kOnly    ? MakeWindowAggregate
                    : phase == Phase::kLocal ? MakeLocalWindowAggregate
                                             : MakeGlobalWindowAggregate;
  result.op = make(std::move(options), std::move(accumulators));
  if (phase == Phase::kLocal && slicing.source == Slicing::Source::kRowtime) {
    result.op = HandlingNulls(std::move(result.op), slicing.field, ReadOnRowFailure(node));
  }
  result.input_demands = {demand};
  result.keyed = result.keeps_watermark = phase != Phase::kLocal;
  result.stateful = true;
  return result;
}

Refusable<PlannedOperator> PlanWindowAggregate(const PlanNode& node) {
  const std::string& type = node.json["type"].AsString();
  return PlanPhase(node, type == kLocalNode    ? Phase::kLocal
                         : type == kGlobalNode ? Phase::kGlobal
                                               : Phase::kOnly);
}

}  // namespace

OperatorEntries WindowAggregateOperators() {
  return {
      {"WindowAggregate, LocalWindowAggregate and GlobalWindowAggregate",
       {"stream-exec-window-aggregate_1", kLocalNode, kGlobalNode},
       PlanWindowAggregate,
       "`TUMBLE`, `HOP` and `CUMULATE`, with offsets, and `SESSION`; by either time.",
       {&kWindowSize}},
      {"GroupWindowAggregate",
       {"stream-exec-group-window-aggregate_1"},
       PlanGroupWindowAggregate,
       "`GROUP BY TUMBLE`, `HOP` and `SESSION` by either time, and the Table API's windows, also "
       "over counts of rows. Early and late firing, and allowed lateness. Table aggregates too.",
       {&kWindowSize}},
  };
}

}  // namespace millrace
