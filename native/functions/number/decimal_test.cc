#include "functions/number/decimal.h"

#include <gtest/gtest.h>

#include "core/errors.h"

namespace millrace {
namespace {

constexpr Int128 kLargest = kPowersOfTen[38] - 1;

TEST(Decimal, RoundsHalfAwayFromZero) {
  EXPECT_TRUE(RescaleDecimal({-125, 2}, 2, 1) == -13);
  EXPECT_TRUE(RescaleDecimal({124, 2}, 2, 1) == 12);
  EXPECT_TRUE(RescaleDecimal({995, 2}, 2, 1) == std::nullopt);
  EXPECT_TRUE(RescaleDecimal({0, -100}, 1, 1) == 0);
  EXPECT_TRUE(RescaleDecimal({kLargest, 100}, 38, 0) == 0);
}

TEST(Decimal, IntermediateResultsExceed128Bits) {
  EXPECT_TRUE(AddDecimals({kLargest, 0}, {kLargest, 0}, 38, 0) == std::nullopt);
  EXPECT_TRUE(SubtractDecimals({kLargest, 0}, {kLargest, 38}, 38, 0) == kLargest - 1);
  EXPECT_TRUE(MultiplyDecimals({kLargest, 38}, {-kLargest, 38}, 38, 38) == 1 - kLargest);
  EXPECT_EQ(CompareDecimals({1, 0}, {kLargest, 38}), 1);
  EXPECT_EQ(CompareDecimals({-10, 1}, {-1, 0}), 0);
}

TEST(Decimal, DivisionRoundsTwice) {
  // Just below a tie, until it is rounded to 38 digits.
  const Int128 dividend = 1422096799021224096U * kPowersOfTen[19] + 5754720685075808072U;
  const Int128 divisor = 9034836383523817095U * kPowersOfTen[19] + 6151756400515929467U;
  EXPECT_TRUE(DivideDecimals({dividend, 0}, {divisor, 0}, 38, 6) == 157402);
  EXPECT_TRUE(DivideDecimals({1, 0}, {3, 0}, 38, 38) == kLargest / 3);
  EXPECT_TRUE(DivideDecimals({-2, 0}, {3, 0}, 10, 6) == -666'667);
  EXPECT_THROW(DivideDecimals({1, 0}, {0, 2}, 10, 6), UserError);
}

TEST(Decimal, BecomesTheNearestDoubleOnlyWhenWide) {
  EXPECT_EQ(DecimalToDouble({kLargest, 38}, 38), 1.0);
  EXPECT_EQ(DecimalToDouble({9'007'199'254'740'993, 1}, 18), 9'007'199'254'740'992.0 / 10);
  EXPECT_EQ(DecimalToDouble({9'007'199'254'740'993, 1}, 19), 900'719'925'474'099.3);
}

}  // namespace
}  // namespace millrace
