// What depends on the clock or on the size of a key. The SQL cases compare the rest with Flink.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "operators/join/interval_join.h"
#include "operators/join/temporal_join.h"
#include "operators/testing/keyed_harness.h"

namespace millrace {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Lines = KeyedHarness::Lines;

// Both inputs are (key, time).
JoinSpec JoinOf(JoinType type) {
  const Type number = Type::Of(TypeId::kBigInt);
  const JoinSideSpec side{Type::Row({number, number}), {0}, std::nullopt};
  return {.type = type, .sides = {side, side}, .null_filters = {0}};
}

template <typename Spec, typename Make>
KeyedHarness Start(const Spec& spec, Make make) {
  const Type& input = spec.join.sides[kLeft].row_type;
  return {[=] { return make(spec, std::nullopt); },
          {input, input},
          Type::Row(std::vector<Type>(4, input.children[0]))};
}

TEST(IntervalJoinTest, ByProcessingTimePadsWhenTheClockHasPassed) {
  KeyedHarness join = Start(IntervalJoinSpec{.join = JoinOf(JoinType::kFull), .reaches = {10, 5}},
                            MakeIntervalJoin);
  join.AdvanceClock(100);
  EXPECT_THAT(join.Process({"1, 1", "2, 2"}, kLeft), IsEmpty());
  join.AdvanceClock(110);
  EXPECT_THAT(join.Process({"1, 3 @7", "3, 4"}, kRight), ElementsAre("+I 1, 1, 1, 3 @7"));
  EXPECT_THAT(join.AdvanceWatermark(50), ElementsAre("watermark 50"));
  join.Restart();
  EXPECT_THAT(join.AdvanceClock(111), ElementsAre("+I 2, 2, NULL, NULL"));
  EXPECT_THAT(join.AdvanceClock(116), ElementsAre("+I NULL, NULL, 3, 4"));
  EXPECT_TRUE(join.StateIsEmpty());
}

TEST(IntervalJoinTest, ATimerEndsItsRowsAlthoughTheClockWasSetBack) {
  KeyedHarness join = Start(IntervalJoinSpec{.join = JoinOf(JoinType::kLeft), .reaches = {10, 5}},
                            MakeIntervalJoin);
  join.AdvanceClock(100);
  join.Process({"1, 1"}, kLeft);
  join.op().AdvanceClock(111, join.output());
  EXPECT_THAT(join.output().Take(), ElementsAre("+I 1, 1, NULL, NULL"));
}

TEST(IntervalJoinTest, AKeyNeedNotFitInMemory) {
  constexpr int kCount = 20'000;
  KeyedHarness join = Start(IntervalJoinSpec{.join = JoinOf(JoinType::kLeft),
                                             .rowtime_fields = std::array{1, 1},
                                             .reaches = {kCount / 4 - 1, 0}},
                            MakeIntervalJoin);
  join.SpillBeyond(0);
  for (int first = 0; first < kCount; first += 1000) {
    Lines rows;
    for (int row = first; row < first + 1000; ++row)
      rows.push_back("1, " + std::to_string(1 + row / 2));
    join.Process(rows, kLeft);
  }
  const Lines matches = join.Process({"1, " + std::to_string(kCount / 2)}, kRight);
  EXPECT_EQ(matches.size(), kCount / 2);
  EXPECT_EQ(matches.front(), "+I 1, 5001, 1, 10000");
  const Lines padded = join.AdvanceWatermark(kCount);
  EXPECT_EQ(padded.size(), kCount / 2 + 1);
  EXPECT_EQ(padded[kCount / 2 - 1], "+I 1, 5000, NULL, NULL @5001");
  EXPECT_EQ(padded.back(), "watermark 15001");
  EXPECT_LT(join.output().largest_batch(), 1024) << "its one timer must take several turns";
}

TEST(TemporalJoinTest, AnIdleKeyLosesItsVersions) {
  KeyedHarness join =
      Start(TemporalJoinSpec{JoinOf(JoinType::kLeft), {1, 1}, 100}, MakeTemporalJoin);
  join.Process({"1, 10"}, kRight);
  join.AdvanceClock(149);
  join.Process({"1, 20"}, kLeft);
  EXPECT_THAT(join.AdvanceWatermark(20), ElementsAre("+I 1, 20, 1, 10", "watermark 20"));
  join.Restart();
  join.AdvanceClock(298);
  EXPECT_FALSE(join.StateIsEmpty());
  join.AdvanceClock(299);
  EXPECT_TRUE(join.StateIsEmpty());
  join.Process({"-U 1, 30"}, kLeft);
  EXPECT_THAT(join.AdvanceWatermark(30), ElementsAre("-U 1, 30, NULL, NULL", "watermark 30"));
  EXPECT_TRUE(join.StateIsEmpty());
}

}  // namespace
}  // namespace millrace
