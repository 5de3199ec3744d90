// Top-N and deduplication, from their plans on.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "core/errors.h"
#include "plan/testing/ranking.h"

namespace millrace {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = KeyedHarness::Lines;

TEST(TopNTest, WithoutRankDeletesTheEvictedRowFirst) {
  KeyedHarness top = StartRanking(Node(TopN{}));
  EXPECT_THAT(top.Process({"1, 5, 1", "1, 5, 2", "1, 5, 3", "1, 4, 4 @9"}),
              ElementsAre("+I 1, 5, 1", "+I 1, 5, 2", "-D 1, 5, 2 @9", "+I 1, 4, 4 @9"));
}

TEST(TopNTest, WithRankUpdatesEveryShiftedRank) {
  KeyedHarness top = StartRanking(Node({.numbered = true}));
  EXPECT_THAT(top.Process({"1, 5, 1", "1, 4, 2"}),
              ElementsAre("+I 1, 5, 1, 1", "-U 1, 5, 1, 1", "+U 1, 4, 2, 1", "+I 1, 5, 1, 2"));
  top.Restart();
  EXPECT_THAT(top.Process({"1, 4, 3"}), ElementsAre("-U 1, 5, 1, 2", "+U 1, 4, 3, 2"));
}

TEST(TopNTest, Top1UpdatesOnlyForABetterRow) {
  KeyedHarness top = StartRanking(Node({.range = Ranks(1, 1), .strategy = "UpdateFast"}));
  EXPECT_THAT(top.Process({"+U 1, 5, 1", "1, 5, 2"}), ElementsAre("+I 1, 5, 1"));
  top.Restart();
  EXPECT_THAT(top.Process({"1, NULL, 3"}), ElementsAre("-U 1, 5, 1", "+U 1, NULL, 3"));
}

TEST(TopNTest, FirstRowFixesAVariableEnd) {
  KeyedHarness top = StartRanking(Node({.range = R"({"type": "Variable", "endIndex": 2})"}));
  EXPECT_THAT(top.Process({"1, 5, 1", "2, 5, NULL", "2, 4, 1"}), ElementsAre("+I 1, 5, 1"));
  top.Restart();
  EXPECT_THAT(top.Process({"1, 6, 3", "1, 4, 3"}), ElementsAre("-D 1, 5, 1", "+I 1, 4, 3"));
  EXPECT_EQ(top.output().host().counters["topn.invalidTopSize"], 3);
  // Beyond 100 rows, Flink admits only those that beat the last.
  EXPECT_EQ(top.Process(Lines(150, "3, 5, 200")).size(), 100U);
  EXPECT_THAT(top.Process({"3, 4, 200"}), ElementsAre("+I 3, 4, 200"));
}

TEST(TopNTest, ZerosOfEitherSignConfuseFlink) {
  const PlanNode node = Node({.numbered = true, .ordered = R"({"type": "DOUBLE"})"});
  KeyedHarness full = StartRanking(node);
  EXPECT_EQ(full.Process({"1, 0, 1", "1, 1, 2"}).size(), 2U);
  EXPECT_THAT(full.Process({"1, -0.0, 3"}), IsEmpty());
  KeyedHarness growing = StartRanking(node);
  EXPECT_THROW(growing.Process({"1, 0, 1", "1, -0.0, 2"}), UserError);
  EXPECT_EQ(growing.output().Take().size(), 1U);
}

TEST(TopNTest, ProcessingTimeRanksByArrival) {
  KeyedHarness top =
      StartRanking(Node({.range = Ranks(2, 3), .numbered = true, .ordered = kProctimeJson}));
  EXPECT_THAT(top.Process({"1, 9, 1", "1, 8, 2"}), ElementsAre("+I 1, 8, 2, 2"));
  top.Restart();
  EXPECT_THAT(top.Process({"1, 7, 3", "1, 6, 4"}), ElementsAre("+I 1, 7, 3, 3"));
}

TEST(TopNTest, LimitHasNoPartitionAndNoOrder) {
  KeyedHarness limit =
      StartRanking(Node(R"("type": "stream-exec-limit_1", "generateUpdateBefore": false,
                                     "rankStrategy": {"type": "AppendFast"}, "rankRange": )" +
                            Ranks(2, 3),
                        kIntJson, false));
  EXPECT_THAT(limit.Process({"4, 4, 4", "3, 3, 3", "2, 2, 2", "1, 1, 1"}),
              ElementsAre("+I 3, 3, 3", "+I 2, 2, 2"));
}

TEST(TopNTest, RefusesByName) {
  const auto reason = [](const TopN& top) { return std::get<Refusal>(Plan(Node(top))).reason; };
  EXPECT_THAT(reason({.ordered = R"({"type": "RAW"})"}), HasSubstr("ordering by RAW"));
  EXPECT_THAT(reason({.range = Ranks(1, 0)}), HasSubstr("the last rank is below 1"));
}

TEST(WindowRankingTest, ClosedWindowsStayClosedAfterARestore) {
  const std::string windowing = R"(, "windowing": {"strategy": "WindowAttached", "windowEnd": 1,
      "window": {"type": "TumblingWindow", "size": "PT0.01S"}, "timeAttributeType": )" +
                                std::string(kRowtimeJson) + "}";
  const std::string top_n =
      R"("type": "stream-exec-window-rank_1", "partitionSpec": {"fields": [0]},
      "sortSpec": {"fields": []}, "rankRange": )" +
      Ranks(1, 2);
  const std::string deduplicate = R"("type": "stream-exec-window-deduplicate_1",
      "partitionKeys": [0], "orderKey": 1, "keepLastRow": true)";
  for (const std::string& members : {top_n, deduplicate}) {
    const PlanNode node = Node(members + windowing, kRowtimeJson, false);
    EXPECT_TRUE(std::get<PlannedOperator>(Plan(node)).keeps_watermark);
    KeyedHarness ranking = StartRanking(node);
    ranking.AdvanceWatermark(15);
    ranking.Restart();
    ranking.Process({"1, 10, 1", "1, 20, 2"});
    EXPECT_THAT(ranking.AdvanceWatermark(12), ElementsAre("watermark 15"));
    EXPECT_THAT(ranking.AdvanceWatermark(19), ElementsAre("+I 1, 20, 2", "watermark 19"));
    EXPECT_EQ(ranking.output().host().counters["numLateRecordsDropped"], 1);
  }
}

// The changes are the difference, rank by rank, between two stable sorts of all rows so far.
TEST(TopNTest, AgreesWithSortingWhereverBatchesAreCut) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const int start = 1 + seed % 3;
    const int end = start + seed % 4;
    const bool update_before = seed % 2 == 0;
    KeyedHarness top = StartRanking(
        Node({.range = Ranks(start, end), .numbered = true, .update_before = update_before}));
    std::map<size_t, std::vector<std::pair<size_t, std::string>>> partitions;
    for (int step = 0, tag = 0; step < 15; ++step) {
      Lines batch;
      Lines expected;
      for (size_t size = 1 + random() % 12; size > 0; --size) {
        const size_t key = random() % 6;
        const size_t value = random() % 10;
        batch.push_back(std::to_string(key) + ", " + std::to_string(value) + ", " +
                        std::to_string(++tag));
        auto& after = partitions[key];
        const auto before = after;
        const auto value_of = [](const auto& row) { return row.first; };
        after.emplace(std::ranges::upper_bound(after, value, {}, value_of), value, batch.back());
        for (int i = start - 1; i < std::min<int>(end, after.size()); ++i) {
          const std::string rank = ", " + std::to_string(i + 1);
          const bool was_empty = i == std::ssize(before);
          if (!was_empty && before[i] == after[i]) continue;
          if (!was_empty && update_before) expected.push_back("-U " + before[i].second + rank);
          expected.push_back((was_empty ? "+I " : "+U ") + after[i].second + rank);
        }
      }
      ASSERT_EQ(top.Process(batch), expected);
      if (random() % 3 == 0) top.Restart();
    }
  }
}

// Gives the same lines for one batch as for single rows with a restore after each.
Lines Deduplicate(const Deduplication& spec, const Lines& rows) {
  const PlanNode node = Node(spec);
  KeyedHarness by_row = StartRanking(node);
  Lines lines;
  for (const std::string& row : rows) {
    std::ranges::copy(by_row.Process({row}), std::back_inserter(lines));
    by_row.Restart();
  }
  EXPECT_EQ(StartRanking(node).Process(rows), lines);
  return lines;
}

TEST(DeduplicateTest, RowtimeTiesGoToTheLastOrTheFirst) {
  const Lines rows = {"1, 5, 1", "1, 5, 2 @5", "1, 4, 3"};
  EXPECT_THAT(Deduplicate({}, rows), ElementsAre("+I 1, 5, 1", "-U 1, 5, 1 @5", "+U 1, 5, 2 @5"));
  EXPECT_THAT(Deduplicate({.keep_last = false}, rows),
              ElementsAre("+I 1, 5, 1", "-U 1, 5, 1", "+U 1, 4, 3"));
  EXPECT_THAT(Deduplicate({.update_before = false, .sensitive = false}, rows),
              ElementsAre("+U 1, 5, 1", "+U 1, 5, 2 @5"));
}

TEST(DeduplicateTest, ArrivalOrderSuppressesRepeatsUntilTheFirstUpdate) {
  const Lines rows = {"1, NULL, 1", "1, NULL, 1", "1, NULL, 2", "1, NULL, 2", "2, NULL, 3 @4"};
  EXPECT_THAT(Deduplicate({.rowtime = false, .update_before = false}, rows),
              ElementsAre("+I 1, NULL, 1", "+U 1, NULL, 2", "+U 1, NULL, 2", "+I 2, NULL, 3 @4"));
  EXPECT_THAT(Deduplicate({.rowtime = false, .keep_last = false}, rows),
              ElementsAre("+I 1, NULL, 1", "+I 2, NULL, 3 @4"));
  EXPECT_THAT(Deduplicate({.rowtime = false, .update_before = false, .sensitive = false},
                          {"1, NULL, 1", "1, NULL, 1"}),
              ElementsAre("+U 1, NULL, 1", "+U 1, NULL, 1"));
}

TEST(DeduplicateTest, InsertOnlyRowtimeWaitsForTheWatermark) {
  KeyedHarness first = StartRanking(
      Node(Deduplication{.keep_last = false, .insert_only = true, .update_before = false}));
  EXPECT_THAT(first.Process({"1, 8, 1", "1, 5, 2", "1, 5, 3", "2, 4, 4", "3, 3, 5", "4, 2, 6"}),
              IsEmpty());
  first.Restart();
  EXPECT_THAT(first.AdvanceWatermark(5),
              ElementsAre("+I 4, 2, 6 @2", "+I 3, 3, 5 @3", "+I 2, 4, 4 @4", "+I 1, 5, 2 @5",
                          "watermark 5"));
  first.Restart();
  EXPECT_THAT(first.Process({"1, 6, 7", "5, 4, 8", "5, 5, 9"}), IsEmpty());
  EXPECT_EQ(first.output().host().counters["numLateRecordsDropped"], 1);
  EXPECT_THAT(first.AdvanceWatermark(9), ElementsAre("+I 5, 5, 9 @5", "watermark 9"));
}

TEST(DeduplicateTest, FailsOnAnUpdateAfterTheRowsBeforeIt) {
  KeyedHarness first = StartRanking(Node(R"("type": "stream-exec-deduplicate_1", "uniqueKeys": [0],
                                     "isRowtime": false, "keepLastRow": false,
                                     "generateUpdateBefore": false)",
                                         kProctimeJson, false));
  EXPECT_THROW(first.Process({"1, 1, 1", "+U 2, 2, 2", "3, 3, 3"}), UserError);
  EXPECT_THAT(first.output().Take(), ElementsAre("+I 1, 1, 1"));
}

TEST(RankingTtlTest, AKeyStartsAnewOneTtlAfterItsLastChange) {
  const auto changes = [](const PlanNode& node) {
    KeyedHarness harness = StartRanking(node);
    Lines lines;
    for (const auto& [time, row] : std::map<int, std::string>{
             {0, "1, 5, 1"}, {9, "1, 5, 1"}, {10, "1, 4, 2"}, {19, "1, 6, 3"}, {29, "1, 3, 4"}}) {
      harness.AdvanceClock(time);
      std::ranges::copy(harness.Process({row}), std::back_inserter(lines));
      harness.Restart();
    }
    harness.AdvanceClock(39);
    EXPECT_TRUE(harness.StateIsEmpty());
    return lines;
  };
  EXPECT_THAT(changes(Node({.range = Ranks(1, 1), .ttl = 10})),
              ElementsAre("+I 1, 5, 1", "+I 1, 4, 2", "+I 1, 3, 4"));
  EXPECT_THAT(changes(Node({.numbered = true, .ordered = kProctimeJson, .ttl = 10})),
              ElementsAre("+I 1, 5, 1, 1", "+I 1, 5, 1, 2", "+I 1, 6, 3, 1", "+I 1, 3, 4, 1"));
  EXPECT_THAT(changes(Node(Deduplication{.rowtime = false, .keep_last = false, .ttl = 10})),
              ElementsAre("+I 1, 5, 1", "+I 1, 4, 2", "+I 1, 3, 4"));
  EXPECT_THAT(changes(Node(Deduplication{.rowtime = false, .update_before = false, .ttl = 10})),
              ElementsAre("+I 1, 5, 1", "+U 1, 5, 1", "+U 1, 4, 2", "+U 1, 6, 3", "+I 1, 3, 4"));
  EXPECT_THAT(changes(Node(Deduplication{.update_before = false, .ttl = 10})),
              ElementsAre("+I 1, 5, 1", "+U 1, 5, 1", "+I 1, 6, 3", "+I 1, 3, 4"));
}

TEST(RankingTtlTest, ARowWaitsForItsWatermarkBeyondTheTtl) {
  KeyedHarness first = StartRanking(Node(
      Deduplication{.keep_last = false, .insert_only = true, .update_before = false, .ttl = 10}));
  first.Process({"1, 5, 1"});
  first.AdvanceClock(100);
  EXPECT_THAT(first.AdvanceWatermark(5), ElementsAre("+I 1, 5, 1 @5", "watermark 5"));
  first.AdvanceClock(109);
  first.Process({"1, 6, 2"});
  first.AdvanceClock(110);
  first.Process({"1, 7, 3"});
  EXPECT_THAT(first.AdvanceWatermark(9), ElementsAre("+I 1, 7, 3 @7", "watermark 9"));
}

TEST(RankingTtlTest, AVariableEndExpiresAlone) {
  KeyedHarness top = StartRanking(
      Node({.range = R"({"type": "Variable", "endIndex": 2})", .strategy = "Retract", .ttl = 10}));
  top.Process({"1, 5, 1"});
  top.AdvanceClock(9);
  EXPECT_THAT(top.Process({"1, 6, 3"}), IsEmpty());
  top.AdvanceClock(10);
  EXPECT_THAT(top.Process({"1, 7, 3"}), ElementsAre("+I 1, 7, 3"));
}

TEST(RankingTtlTest, UpsertedRowsExpireWhenTheirPartitionIsLoadedAgain) {
  KeyedHarness top = StartRanking(Node({.numbered = true, .strategy = "UpdateFast", .ttl = 10}));
  top.Process({"1, 1, 1"});
  top.AdvanceClock(9);
  EXPECT_THAT(top.Process({"1, 5, 2"}), ElementsAre("+I 1, 5, 2, 2"));
  top.AdvanceClock(10);
  EXPECT_THAT(top.Process({"+U 1, 4, 2"}), ElementsAre("-U 1, 5, 2, 1", "+U 1, 4, 2, 1"));
  top.AdvanceClock(40);
  EXPECT_TRUE(top.StateIsEmpty());
}

}  // namespace
}  // namespace millrace
