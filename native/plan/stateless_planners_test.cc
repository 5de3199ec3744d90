// The stateless operators, planned from their JSON.
#include <gtest/gtest.h>

#include "core/errors.h"
#include "expr/testing/rex.h"
#include "operators/testing/recording_output.h"
#include "plan/plan_node.h"

namespace millrace {
namespace {

PlanNode NodeOf(const std::string& type, const std::string& members, const Texts& input,
                const Texts& output) {
  PlanNode node;
  node.json = Json::Parse(R"({"type":")" + type + "\"," + members + '}');
  node.inputs = {Type::FromJson(Json::Parse(RowOf(input)))};
  node.output = Type::FromJson(Json::Parse(RowOf(output)));
  return node;
}

struct Running {
  explicit Running(const PlanNode& node)
      : planned(std::get<PlannedOperator>(Plan(node))), input(node.inputs[0]), out(node.output) {
    planned.op->Open(out);
  }

  // What is emitted, then the class of a failure without its package.
  Texts Feed(const Texts& rows) {
    try {
      planned.op->Process(0, ParseRows(input, rows, arena), out);
      return out.Take();
    } catch (const UserError& error) {
      message = error.what();
      const std::string name = error.java_class();
      Texts lines = out.Take();
      lines.push_back(name.substr(name.rfind('.') + 1));
      return lines;
    }
  }

  Texts Tick() {
    out.host().now = planned.op->NextClockTime().value();
    planned.op->AdvanceClock(out.host().now, out);
    return out.Take();
  }

  PlannedOperator planned;
  Type input;
  RecordingOutput out;
  Arena arena;
  std::string message;
};

PlanNode CalcNode(const std::vector<Rex>& select, const Rex& where, const std::string& type) {
  const std::string members =
      R"("projection":)" + JsonArray(select) + R"(,"condition":)" + where.json;
  return NodeOf("stream-exec-calc_1", members, {type}, {type});
}

PlanNode AssignerNode(int interval, int idle_timeout) {
  const Rex watermark = Call("-", "TIMESTAMP 3", {Ref(0), Lit("'10'", "INTERVAL!")});
  return NodeOf("stream-exec-watermark-assigner_1",
                R"("rowtimeFieldIndex":0,"watermarkExpr":)" + watermark.json +
                    R"(,"watermarkIntervalMillis":)" + std::to_string(interval) +
                    R"(,"idleTimeoutMillis":)" + std::to_string(idle_timeout),
                {"TIMESTAMP 3"}, {"TIMESTAMP 3"});
}

PlanNode EnforcerNode(const std::string& not_null, const std::string& length,
                      const std::string& kind = "CHAR_LENGTH",
                      const std::string& object_rows = "true") {
  const Texts fields = {"INT!", "STRING", "STRING"};
  return NodeOf(
      "sink-constraint-enforcer",
      R"("constraints":[{"kind":"NOT_NULL","fields":[0],"names":["id"],"strategy":")" + not_null +
          R"("},{"kind":")" + kind + R"(","strategy":")" + length +
          R"(","fields":[1,2],"names":["a","b"],"lengths":[2,2],"couldPad":[true,false]}],"objectRows":)" +
          object_rows,
      fields, fields);
}

TEST(Calc, KeepsKindsAndDropsRecordTimestamps) {
  Running calc(CalcNode({Call("/", "INT", {Int(10), Ref(0)})},
                        Call("<", "BOOLEAN", {Ref(0), Int(9)}), "INT"));
  EXPECT_FALSE(calc.planned.forwards_rows);
  EXPECT_FALSE(calc.planned.stateful);
  EXPECT_EQ(calc.Feed({"-U 9 @1", "+U 5 @2", "-D 2", "0", "1"}),
            Texts({"+U 2", "-D 5", "ArithmeticException"}));
}

TEST(Calc, ThatOnlyFiltersForwardsRowsUntouched) {
  Running calc(CalcNode({Ref(0)}, Lit("true", "BOOLEAN!"), "INT!"));
  EXPECT_TRUE(calc.planned.forwards_rows);
  EXPECT_EQ(calc.Feed({"-D NULL @1"}), Texts({"-D NULL"}));
}

TEST(Calc, ListsEachCallOfAKernelOnce) {
  const Rex extract = Call("REGEXP_EXTRACT", "STRING", {Ref(0), Str("a+")});
  const Rex upper = Call("UPPER", "STRING", {extract});
  const Running calc(CalcNode({upper, extract, Udf("f", "STRING", {Ref(0)})}, {}, "STRING"));
  const auto id = [](const Rex& call) { return Json::Parse(call.json)["id"].AsInt(); };
  EXPECT_EQ(calc.planned.kernel_calls, std::vector<int>({id(extract), id(upper)}));
}

TEST(WatermarkAssigner, EmitsAfterTheRowThatExceedsTheInterval) {
  Running assigner(AssignerNode(200, 0));
  EXPECT_EQ(assigner.Feed({"210 @1", "211", "100", "-D 412", "420", "NULL", "9000"}),
            Texts({"+I 210 @1", "+I 211", "watermark 201", "+I 100", "-D 412", "watermark 402",
                   "+I 420", "RuntimeException"}));
}

TEST(WatermarkAssigner, EmitsOnItsTimerAndAtTheEnd) {
  Running assigner(AssignerNode(200, 0));
  EXPECT_EQ(assigner.Tick(), Texts());
  assigner.Feed({"50"});
  EXPECT_EQ(assigner.Tick(), Texts({"watermark 40"}));
  EXPECT_EQ(assigner.planned.op->NextClockTime(), 600);
  assigner.planned.op->AdvanceWatermark(1000, assigner.out);
  assigner.planned.op->AdvanceWatermark(INT64_MAX, assigner.out);
  assigner.planned.op->Finish(assigner.out);
  EXPECT_EQ(assigner.out.Take(), Texts({"watermark 9223372036854775807"}));
}

TEST(WatermarkAssigner, WithoutAnIntervalFollowsEachRow) {
  Running assigner(AssignerNode(0, 0));
  EXPECT_EQ(assigner.planned.op->NextClockTime(), std::nullopt);
  EXPECT_EQ(assigner.Feed({"5", "11", "11"}), Texts({"+I 5", "+I 11", "watermark 1", "+I 11"}));
}

TEST(WatermarkAssigner, DoesNotCountBackPressureAsIdleTime) {
  Running assigner(AssignerNode(0, 100));
  EXPECT_EQ(assigner.Tick(), Texts());
  assigner.out.host().back_pressured = 100;
  EXPECT_EQ(assigner.Tick(), Texts());
  EXPECT_EQ(assigner.Tick(), Texts({"idle"}));
}

TEST(WatermarkAssigner, GoesIdleWithoutRows) {
  Running assigner(AssignerNode(0, 100));
  EXPECT_EQ(assigner.Tick(), Texts());
  EXPECT_EQ(assigner.Tick(), Texts({"idle"}));
  EXPECT_EQ(assigner.Feed({"5"}), Texts({"active", "+I 5"}));
  EXPECT_EQ(assigner.Tick(), Texts());
  EXPECT_EQ(assigner.Tick(), Texts({"idle"}));
  assigner.planned.op->Finish(assigner.out);
  EXPECT_EQ(assigner.out.Take(), Texts({"active", "watermark 9223372036854775807"}));
  EXPECT_EQ(Running(AssignerNode(200, 500)).planned.op->NextClockTime(), 40);
}

TEST(RowtimeInserter, StampsRecords) {
  const Texts fields = {"INT", "TIMESTAMP 3"};
  PlanNode node = NodeOf("sink-rowtime-inserter", R"("rowtimeIndex":1)", fields, fields);
  node.demand = Demand::Nothing();
  Running inserter(node);
  EXPECT_EQ(inserter.planned.input_demands[0].ToJson(), "[false,true]");
  EXPECT_EQ(inserter.Feed({"-D 1, 5:7 @1", "2, NULL"}),
            Texts({"-D 1, 5:7 @5", "NullPointerException"}));
}

TEST(ConstraintEnforcer, DropsTrimsAndPads) {
  EXPECT_EQ(Running(EnforcerNode("DROP", "TRIM_PAD"))
                .Feed({"NULL, NULL, NULL", "-D 1, 'é', 'é' @1", "2, 'éèa', 'abc'", "3, NULL, ''"}),
            Texts({"-D 1, 'é ', 'é'", "+I 2, 'éè', 'ab'", "NullPointerException"}));
  EXPECT_EQ(Running(EnforcerNode("DROP", "TRIM_PAD", "BINARY_LENGTH")).Feed({"1, 'a', 'éa'"}),
            Texts({std::string("+I 1, 'a") + '\0' + "', 'é'"}));
}

TEST(ConstraintEnforcer, TakesANullInABinaryRowForEmpty) {
  EXPECT_EQ(
      Running(EnforcerNode("DROP", "TRIM_PAD", "CHAR_LENGTH", "false")).Feed({"1, NULL, NULL"}),
      Texts({"+I 1, '  ', NULL"}));
  EXPECT_EQ(Running(EnforcerNode("DROP", "THROW", "CHAR_LENGTH", "false"))
                .Feed({"1, 'ab', NULL", "2, NULL, ''"}),
            Texts({"+I 1, 'ab', NULL", "EnforcerException"}));
}

TEST(ConstraintEnforcer, FollowsTheOtherLinesOfFlink) {
  EXPECT_EQ(Running(EnforcerNode("DROP", "TRIM_PAD", "CHAR_LENGTH", R"(true,"skipsNulls":true)"))
                .Feed({"1, NULL, 'abc'"}),
            Texts({"+I 1, NULL, 'ab'"}));
  EXPECT_EQ(Running(EnforcerNode("ERROR", "TRIM_PAD", "CHAR_LENGTH",
                                 R"(true,"throwsTableException":true)"))
                .Feed({"NULL, 'ab', 'ab'"}),
            Texts({"TableException"}));
}

TEST(ConstraintEnforcer, ReportsTheFirstViolationOfTheFirstRow) {
  Running lengths(EnforcerNode("ERROR", "THROW"));
  EXPECT_EQ(lengths.Feed({"1, 'ab', ''", "2, 'ab', 'abc'", "NULL, 'a', ''"}),
            Texts({"+I 1, 'ab', ''", "EnforcerException"}));
  EXPECT_TRUE(
      lengths.message.starts_with("Column 'b' is VARCHAR(2), however, a string of length 3"));
  Running nulls(EnforcerNode("ERROR", "THROW"));
  EXPECT_EQ(nulls.Feed({"NULL, 'a', ''"}), Texts({"EnforcerException"}));
  EXPECT_TRUE(nulls.message.starts_with("Column 'id' is NOT NULL"));
}

}  // namespace
}  // namespace millrace
