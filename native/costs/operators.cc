// What rows cost in the operators that Nexmark uses most, from their plans on, and in a snapshot.
#include <memory>
#include <utility>
#include <variant>

#include "core/testing/fake_host.h"
#include "costs/kernels.h"
#include "expr/testing/rex.h"
#include "plan/plan_node.h"
#include "plan/testing/aggregation.h"
#include "state/testing/stored_snapshot.h"

namespace millrace {
namespace {

constexpr uint32_t kKeyGroups = 128;

class Running : private Output {
 public:
  explicit Running(PlannedOperator planned) : op_(std::move(planned.op)) {
    if (planned.keyed) op_->DeclareState(store_);
    op_->Open(*this);
  }

  // Of two inputs, the first gets so many of the batches. Returns the number of emitted rows.
  size_t Feed(const Bids& bids, size_t to_first = SIZE_MAX) {
    for (size_t i = 0; i < bids.batches.size(); ++i) {
      op_->Process(i < to_first ? 0 : 1, bids.batches[i], *this);
    }
    host_.watermark = kEndOfTime;
    op_->AdvanceWatermark(kEndOfTime, *this);
    return emitted_;
  }

  StateStore& store() { return store_; }

 private:
  void Emit(const Batch& batch) override { emitted_ += batch.size; }
  void EmitWatermark(int64_t /*time*/) override {}
  void EmitIdleness(bool /*idle*/) override {}
  Host& host() override { return host_; }

  FakeHost host_;
  StateStore store_{0, kKeyGroups - 1, kKeyGroups};
  std::unique_ptr<Operator> op_;
  size_t emitted_ = 0;
};

void CountFeeding(std::string_view kernel, const Bids& bids, PlannedOperator planned) {
  Running running(std::move(planned));
  Count(kernel, [&] { return running.Feed(bids); });
}

PlannedOperator OverBids(const Bids& bids, const std::string& type, const std::string& members,
                         const Texts& output, size_t inputs = 1) {
  PlanNode node;
  node.json = Json::Parse(R"({"type": "stream-exec-)" + type + R"(_1", )" + members +
                          R"(, "outputType": )" + RowOf(output) + "}");
  node.inputs.assign(inputs, bids.type);
  node.output = Type::FromJson(node.json["outputType"]);
  return std::get<PlannedOperator>(Plan(node));
}

void CountExpressions(const Bids& bids) {
  const auto count = [&](std::string_view kernel, const Rex& select, const std::string& type,
                         const Rex& where = {}) {
    const std::string members =
        R"("projection": )" + JsonArray({select}) + R"(, "condition": )" + where.json;
    CountFeeding(kernel, bids, OverBids(bids, "calc", members, {type}));
  };
  const Rex url = Ref(Bids::kUrl);
  count("filter", Call("*", "BIGINT", {Ref(Bids::kPrice), Ref(Bids::kBidder)}), "BIGINT",
        Call("<", "BOOLEAN", {Ref(Bids::kBidder), Lit("500", "BIGINT!")}));
  count("lower", Call("LOWER", "STRING", {Ref(Bids::kChannel)}), "STRING");
  count("split-index", Call("SPLIT_INDEX", "STRING", {url, Str("/"), Int(4)}), "STRING");
  count("regexp-extract",
        Call("REGEXP_EXTRACT", "STRING", {url, Str("(&|^)channel_id=([^&]*)"), Int(2)}), "STRING");
  count("date-format", Call("DATE_FORMAT", "STRING", {Ref(Bids::kTime), Str("yyyy-MM-dd HH:mm")}),
        "STRING");
}

void CountAggregates(const Bids& bids) {
  AggregationSpec spec{.input = bids.fields,
                       .grouping = {Bids::kAuction},
                       .calls = {{"COUNT"}, {"SUM", Bids::kPrice}, {"MAX", Bids::kPrice}},
                       .output = Texts(4, "BIGINT")};
  CountFeeding("group-aggregate", bids, Planned(spec));

  spec.calls[1] = {.name = "COUNT", .argument = Bids::kBidder, .distinct = true};
  CountFeeding("count-distinct", bids, Planned(spec));

  spec.node = "window-aggregate";
  spec.calls[1] = {"SUM", Bids::kPrice};
  spec.more_members = R"("namedWindowProperties": [], "windowing": {
      "window": {"type": "HoppingWindow", "size": "PT10S", "slide": "PT2S"},
      "strategy": "TimeAttribute", "isRowtime": true, "timeAttributeIndex": 5,
      "timeAttributeType": {"type": "TIMESTAMP_WITHOUT_TIME_ZONE"}},)";
  CountFeeding("window-aggregate", bids, Planned(spec));
}

void CountRanking(const Bids& bids) {
  Texts numbered = bids.fields;
  numbered.emplace_back("BIGINT");
  CountFeeding("top-n", bids,
               OverBids(bids, "rank", R"(
      "rankType": "ROW_NUMBER", "partition": {"fields": [0]},
      "orderBy": {"fields": [{"index": 2, "isAscending": false, "nullIsLast": true}]},
      "rankStrategy": {"type": "AppendFast"}, "outputRowNumber": true, "generateUpdateBefore": false,
      "rankRange": {"type": "Constant", "start": 1, "end": 10})",
                        numbered));
  CountFeeding("deduplicate", bids,
               OverBids(bids, "deduplicate", R"(
      "uniqueKeys": [0, 1], "configuration": {}, "isRowtime": false, "keepLastRow": true,
      "outputInsertOnly": false, "generateUpdateBefore": true)",
                        bids.fields));
}

void CountJoinAndItsSnapshot(const Bids& bids) {
  Texts joined = bids.fields;
  joined.insert(joined.end(), bids.fields.begin(), bids.fields.end());
  const auto plan = [&] {
    return OverBids(bids, "join", R"(
        "leftUpsertKeys": [], "rightUpsertKeys": [], "joinSpec": {"joinType": "INNER",
        "leftKeys": [1], "rightKeys": [1], "filterNulls": [true], "nonEquiCondition": null})",
                    joined, 2);
  };
  Running join(plan());
  Count("join", [&] { return join.Feed(bids, 1); });

  StoredSnapshot snapshot;
  Count("snapshot", [&] {
    snapshot = SaveKeyGroups(join.store(), 0, kKeyGroups - 1);
    return snapshot.size();
  });
  Running restored(plan());
  Count("restore", [&] {
    RestoreKeyGroups(restored.store(), snapshot, 0, kKeyGroups - 1);
    return restored.store().TakeSnapshot()->empty() ? 0 : snapshot.size();
  });
}

}  // namespace

void CountOperators(const Bids& bids) {
  CountExpressions(bids);
  CountAggregates(bids);
  CountRanking(bids);
  CountJoinAndItsSnapshot(bids);
}

}  // namespace millrace
