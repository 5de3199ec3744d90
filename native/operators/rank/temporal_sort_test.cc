#include "operators/rank/temporal_sort.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "operators/testing/keyed_harness.h"

namespace millrace {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(TemporalSortTest, ByProcessingTimeTheFirstTimerTakesAllRows) {
  const Type row = Type::Row({Type::Of(TypeId::kInt), Type::Of(TypeId::kInt)});
  KeyedHarness sort(
      [=] {
        return MakeProctimeSort({.row_type = row, .stamps_records = false}, {{0, false}});
      },
      {row}, row);
  sort.AdvanceClock(100);
  EXPECT_THAT(sort.Process({"1, 1 @5", "2, 2", "1, 3"}), IsEmpty());
  sort.Restart();
  sort.output().host().now = 101;
  sort.Process({"3, 4"});
  EXPECT_THAT(sort.AdvanceClock(101), ElementsAre("+I 3, 4", "+I 2, 2", "+I 1, 1", "+I 1, 3"));
  EXPECT_THAT(sort.AdvanceClock(102), IsEmpty());
  EXPECT_TRUE(sort.StateIsEmpty());
}

}  // namespace
}  // namespace millrace
