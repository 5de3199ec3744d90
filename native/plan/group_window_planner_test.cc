// What SQL cases cannot show of group windows and sessions: the clock, and bounds.
#include <gmock/gmock.h>

#include "core/errors.h"
#include "plan/testing/aggregate_model.h"
#include "plan/testing/aggregation.h"

namespace millrace {
namespace {

const std::string kTumble = R"("kind": "TUMBLING", "isTimeWindow": true, "size": "PT0.1S")";
const std::string kSession = R"("kind": "SESSION", "gap": "PT0.01S")";

// The sum of ModelRow's value by its key, and the window's end.
AggregationSpec Sums(const std::string& node, const std::string& members) {
  return {.node = node,
          .input = ModelRow::kTypes,
          .grouping = {0},
          .calls = {{"SUM", 1}},
          .output = {"VARCHAR", "BIGINT", "BIGINT"},
          .more_members =
              members + R"("namedWindowProperties": [{"property": {"kind": "WindowEnd"}}],)"};
}

AggregationSpec GroupWindow(const std::string& window, const std::string& time_kind,
                            const std::string& facts = "") {
  return Sums("group-window-aggregate", R"("window": {)" + window +
                                            R"(, "timeField": {"fieldIndex": 3, "fieldType": )" +
                                            R"({"type": "TIMESTAMP_WITHOUT_TIME_ZONE", "kind": ")" +
                                            time_kind + "\"}}}," + facts);
}

AggregationSpec SessionsByClock() {
  return Sums("window-aggregate", R"("windowing": {
      "window": {"type": "SessionWindow", "gap": "PT0.01S"}, "strategy": "TimeAttribute",
      "isRowtime": false, "timeAttributeIndex": 3,
      "timeAttributeType": {"type": "TIMESTAMP_WITHOUT_TIME_ZONE"}},)");
}

std::string At(int64_t time, int64_t value) { return ModelRow{"'a'", value, true, time}.ToText(); }

TEST(GroupWindowTest, FiresEarlyAndLateByTheClock) {
  Aggregation windows(
      GroupWindow(kTumble, "ROWTIME",
                  R"("earlyFireMillis": 10, "lateFireMillis": 30, "allowedLatenessMillis": 50,)"));
  windows.AdvanceClock(1000);
  EXPECT_EQ(windows.Feed({At(1, 1)}), Lines());
  EXPECT_EQ(windows.AdvanceClock(1009), Lines());
  EXPECT_EQ(windows.AdvanceClock(1025), Lines({"+I 'a', 1, 100"}));
  windows.Feed({At(2, 2)});
  windows.Restart();
  EXPECT_EQ(windows.AdvanceClock(1030), Lines({"-U 'a', 1, 100", "+U 'a', 3, 100"}));
  windows.Feed({At(3, 4)});
  EXPECT_EQ(windows.AdvanceWatermark(99),
            Lines({"-U 'a', 3, 100", "+U 'a', 7, 100", "watermark 99"}));
  EXPECT_EQ(windows.Feed({At(4, 8)}), Lines());
  EXPECT_EQ(windows.AdvanceClock(1059), Lines());
  EXPECT_EQ(windows.AdvanceClock(1060), Lines({"-U 'a', 7, 100", "+U 'a', 15, 100"}));
  windows.Feed({At(5, 16)});
  EXPECT_EQ(windows.AdvanceWatermark(149), Lines({"watermark 149"}));
  windows.Feed({At(6, 32)});
  EXPECT_EQ(windows.output().host().counters.at("numLateRecordsDropped"), 1);
  EXPECT_TRUE(windows.StateIsEmpty());
}

TEST(GroupWindowTest, HopsByTheClock) {
  Aggregation windows(GroupWindow(
      R"("kind": "SLIDING", "isTimeWindow": true, "size": "PT0.025S", "slide": "PT0.01S")",
      "PROCTIME"));
  windows.AdvanceClock(103);
  windows.Feed({At(0, 1)});
  EXPECT_EQ(windows.AdvanceWatermark(500), Lines({"watermark 500"}));
  EXPECT_EQ(windows.AdvanceClock(112), Lines({"+I 'a', 1, 105"}));
  windows.Feed({At(0, 2)});
  EXPECT_EQ(windows.AdvanceClock(200),
            Lines({"+I 'a', 3, 115", "+I 'a', 3, 125", "+I 'a', 2, 135"}));
  EXPECT_TRUE(windows.StateIsEmpty());
}

TEST(GroupWindowTest, TakesANullRowtimeForTheEpoch) {
  for (const auto& [window, end] : {std::pair(kTumble, "100"), std::pair(kSession, "10")}) {
    Aggregation windows(GroupWindow(window, "ROWTIME"));
    windows.Feed({"'a', 1, true, NULL"});
    EXPECT_EQ(windows.AdvanceWatermark(100).front(), std::string("+I 'a', 1, ") + end);
  }
}

TEST(SessionTest, GrowsByTheClock) {
  for (const AggregationSpec& spec : {GroupWindow(kSession, "PROCTIME"), SessionsByClock()}) {
    Aggregation sessions(spec);
    sessions.AdvanceClock(100);
    sessions.Feed({At(0, 1)});
    sessions.AdvanceClock(108);
    sessions.Feed({At(0, 2)});
    sessions.Restart();
    EXPECT_EQ(sessions.AdvanceClock(116), Lines());
    EXPECT_EQ(sessions.AdvanceClock(117), Lines({"+I 'a', 3, 118"}));
    EXPECT_TRUE(sessions.StateIsEmpty());
  }
}

TEST(SessionTest, AsInFlinkOnlyAWindowAggregateByTheClockHeedsTheWatermark) {
  for (const auto& [spec, late] :
       {std::pair(GroupWindow(kSession, "PROCTIME"), 0), std::pair(SessionsByClock(), 1)}) {
    Aggregation sessions(spec);
    sessions.AdvanceWatermark(500);
    sessions.Feed({At(0, 1)});
    EXPECT_EQ(sessions.output().host().counters.at("numLateRecordsDropped"), late);
  }
}

TEST(SessionTest, AHotKeyClosesInBoundedBatchesAlsoFromDisk) {
  constexpr int64_t kSessions = 3000;
  Lines rows;
  for (const int64_t offset : {0, 18, 9}) {
    for (int64_t i = 0; i < kSessions; ++i) rows.push_back(At(i * 7 % kSessions * 40 + offset, 1));
  }
  Aggregation sessions(GroupWindow(kSession, "ROWTIME"));
  sessions.SpillBeyond(0);
  sessions.Feed(rows, 1000);
  const Lines closed = sessions.AdvanceWatermark(kEndOfTime);
  ASSERT_EQ(closed.size(), kSessions + 1);
  for (int64_t i = 0; i < kSessions; ++i) {
    ASSERT_EQ(closed[i], "+I 'a', 3, " + std::to_string(i * 40 + 28));
  }
  EXPECT_LE(sessions.output().largest_batch(), Settings().batch_size);
}

TEST(GroupWindowTest, ARowOfMillionsOfWindowsCanBeCancelled) {
  Aggregation windows(GroupWindow(
      R"("kind": "SLIDING", "isTimeWindow": true, "size": "PT24H", "slide": "PT0.001S")",
      "ROWTIME"));
  windows.output().host().cancelled = true;
  EXPECT_THROW(windows.Feed({At(0, 1)}), HostError);
}

}  // namespace
}  // namespace millrace
