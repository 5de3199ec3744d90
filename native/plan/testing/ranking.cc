#include "plan/testing/ranking.h"

namespace millrace {
namespace {

std::string Flag(const std::string& name, bool value) {
  return ", \"" + name + "\": " + (value ? "true" : "false");
}

std::string Ttl(int millis) {
  return R"(, "state": [{"index": 0, "ttl": ")" + std::to_string(millis) + R"( ms"}])";
}

}  // namespace

std::string Ranks(int start, int end) {
  return R"({"type": "Constant", "start": )" + std::to_string(start) + R"(, "end": )" +
         std::to_string(end) + "}";
}

PlanNode Node(const std::string& members, const std::string& ordered, bool numbered) {
  const std::string row =
      std::string(R"({"type": "ROW", "children": [)") + kIntJson + "," + ordered + "," + kIntJson;
  PlanNode node;
  node.json = Json::Parse("{" + members + R"(, "outputType": )" + row +
                          (numbered ? R"(, {"type": "BIGINT"}]}})" : "]}}"));
  node.inputs = {Type::FromJson(Json::Parse(row + "]}"))};
  node.output = Type::FromJson(node.json["outputType"]);
  node.settings.batch_size = 3;
  return node;
}

PlanNode Node(const TopN& top) {
  return Node(R"("type": "stream-exec-rank_1", "rankType": "ROW_NUMBER",
                 "partition": {"fields": [0]},
                 "orderBy": {"fields": [{"index": 1, "isAscending": true, "nullIsLast": false}]},
                 "rankStrategy": {"primaryKeys": [0, 2], "type": ")" +
                  top.strategy + R"("}, "rankRange": )" + top.range +
                  Flag("outputRowNumber", top.numbered) +
                  Flag("generateUpdateBefore", top.update_before) + Ttl(top.ttl),
              top.ordered, top.numbered);
}

PlanNode Node(const Deduplication& spec) {
  return Node(R"("type": "stream-exec-deduplicate_1", "uniqueKeys": [0], "configuration": {)" +
                  std::string(spec.sensitive ? "" : R"(
              "table.exec.deduplicate.insert-update-after-sensitive-enabled": "false")") +
                  "}" + Flag("isRowtime", spec.rowtime) + Flag("keepLastRow", spec.keep_last) +
                  Flag("outputInsertOnly", spec.insert_only) +
                  Flag("generateUpdateBefore", spec.update_before) + Ttl(spec.ttl),
              spec.rowtime ? kRowtimeJson : kProctimeJson, false);
}

KeyedHarness StartRanking(const PlanNode& node) {
  return {[node] { return std::get<PlannedOperator>(Plan(node)).op; }, node.inputs, node.output};
}

}  // namespace millrace
