// What depends on the clock. The SQL cases compare the rest with Flink.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "operators/over/non_time_over.h"
#include "operators/over/range_over.h"
#include "operators/over/rows_over.h"
#include "operators/over/unbounded_over.h"
#include "operators/testing/keyed_harness.h"

namespace millrace {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// The input is (key, time, value), and the aggregate is the value's MAX.
KeyedHarness Start(const std::function<decltype(MakeRowsOver)>& make, OverSpec spec) {
  const Type number = Type::Of(TypeId::kBigInt);
  spec.input = Type::Row({number, number, number});
  spec.partition = {0};
  const auto create = [=] {
    const bool is_bounded = spec.length.has_value();
    std::vector<AggregateCall> calls;
    calls.push_back({.function = FindAggregate("MAX", &number, is_bounded), .argument = 2});
    std::vector<JvmCall> none;
    return make(spec, {Accumulators(spec.input, std::move(calls), is_bounded),
                       Evaluator(Json(), {}, Demand::Everything(), spec.input, {}, none)});
  };
  return {create, {spec.input}, Type::Row({number, number, number, number})};
}

TEST(OverTest, ARangeOfProcessingTimeEmitsEachMillisecondInTheNext) {
  KeyedHarness over = Start(MakeRangeOver, {.length = 10});
  over.AdvanceClock(100);
  EXPECT_THAT(over.Process({"1, 0, 7 @3", "1, 0, 9"}), IsEmpty());
  EXPECT_THAT(over.AdvanceClock(110), ElementsAre("+I 1, 0, 7, 9", "+I 1, 0, 9, 9"));
  over.Process({"1, 0, 2"});
  over.Restart();
  EXPECT_THAT(over.AdvanceClock(111), ElementsAre("+I 1, 0, 2, 9"));
  over.Process({"1, 0, 1"});
  EXPECT_THAT(over.AdvanceClock(112), ElementsAre("+I 1, 0, 1, 2"));

  over.AdvanceClock(125);
  EXPECT_FALSE(over.StateIsEmpty());
  over.AdvanceClock(126);
  EXPECT_TRUE(over.StateIsEmpty());
}

TEST(OverTest, RowsOfOneMillisecondLeaveInTheOrderOfTheirArrival) {
  KeyedHarness over = Start(MakeRowsOver, {.counts_rows = true, .length = 2});
  over.SpillBeyond(0);
  EXPECT_THAT(over.Process({"1, 0, 9 @3", "1, 0, 8", "1, 0, 7"}),
              ElementsAre("+I 1, 0, 9, 9 @3", "+I 1, 0, 8, 9", "+I 1, 0, 7, 8"));
  EXPECT_THAT(over.Process({"1, 0, 6"}), ElementsAre("+I 1, 0, 6, 7"));
  over.AdvanceClock(5);
  EXPECT_THAT(over.Process({"1, 0, 5", "1, 0, 4"}), ElementsAre("+I 1, 0, 5, 6", "+I 1, 0, 4, 5"));
}

TEST(OverTest, AnIdleKeyIsDroppedOnceNoRowWaits) {
  for (const std::optional<int64_t> length :
       {std::optional<int64_t>(), std::optional<int64_t>(3)}) {
    KeyedHarness over =
        Start(length ? MakeRowsOver : MakeUnboundedOver,
              {.rowtime_field = 1, .counts_rows = true, .length = length, .retention = 100});
    over.Process({"1, 10, 9", "1, 20, 1"});
    EXPECT_THAT(over.AdvanceWatermark(10), ElementsAre("+I 1, 10, 9, 9 @10", "watermark 10"));
    over.AdvanceClock(150);
    EXPECT_THAT(over.AdvanceWatermark(20), ElementsAre("+I 1, 20, 1, 9 @20", "watermark 20"));
    over.AdvanceClock(299);
    EXPECT_FALSE(over.StateIsEmpty());
    over.AdvanceClock(300);
    EXPECT_TRUE(over.StateIsEmpty());
    over.Process({"1, 30, 2"});
    EXPECT_THAT(over.AdvanceWatermark(30), ElementsAre("+I 1, 30, 2, 2 @30", "watermark 30"));
  }
}

TEST(OverTest, CountsLateRowsAndStopsWhenCancelled) {
  KeyedHarness over = Start(MakeUnboundedOver, {.rowtime_field = 1, .batch_size = 2});
  over.AdvanceWatermark(10);
  over.Process({"1, 10, 1", "1, 11, 1", "1, 11, 1", "1, 11, 1"});
  EXPECT_EQ(over.output().host().counters["numLateRecordsDropped"], 1);
  over.output().host().cancelled = true;
  EXPECT_THROW(over.AdvanceWatermark(11), HostError);
}

TEST(OverTest, TheFirstVersionStampsRowsWithTheTimeAfterTheLastWatermark) {
  KeyedHarness over =
      Start(MakeUnboundedOver, {.rowtime_field = 1, .fires_at_each_watermark = true});
  over.Process({"1, 30, 5", "1, 10, 1"});
  EXPECT_THAT(over.AdvanceWatermark(15), ElementsAre("+I 1, 10, 1, 1 @0", "watermark 15"));
  EXPECT_THAT(over.AdvanceWatermark(20), ElementsAre("watermark 20"));
  EXPECT_THAT(over.AdvanceWatermark(40), ElementsAre("+I 1, 30, 5, 5 @21", "watermark 40"));
}

// Without `field_results`, each accumulator is encoded on its own.
TEST(OverTest, AnOrdinaryOrderFailsOnARowThatHasExpired) {
  for (const std::vector<int>& field_results : {std::vector<int>(), std::vector<int>{0}}) {
    KeyedHarness over = Start(
        [&](OverSpec spec, OverAggregates aggregates) {
          return MakeNonTimeOver(std::move(spec), std::move(aggregates), {1}, field_results);
        },
        {.retention = 100});
    EXPECT_THAT(over.Process({"1, 20, 7 @3", "1, 10, 8 @4", "-D 1, 15, 0", "-D 1, 99, 0"}),
                ElementsAre("+I 1, 20, 7, 7 @3", "+I 1, 10, 8, 8 @4", "-U 1, 20, 7, 7 @4",
                            "+U 1, 20, 7, 8 @4"));
    EXPECT_EQ(over.output().host().counters["numOfIdsNotFound"], 1);
    EXPECT_EQ(over.output().host().counters["numOfSortKeysNotFound"], 1);
    over.AdvanceClock(60);
    EXPECT_THAT(over.Process({"1, 22, 1"}), ElementsAre("+I 1, 22, 1, 8"));
    over.AdvanceClock(120);
    EXPECT_THAT(over.Process({"1, 21, 2"}),
                ElementsAre("+I 1, 21, 2, 2", "-U 1, 22, 1, 8", "+U 1, 22, 1, 2"));
    EXPECT_THROW(over.Process({"1, 5, 1"}), UserError);
  }
}

}  // namespace
}  // namespace millrace
