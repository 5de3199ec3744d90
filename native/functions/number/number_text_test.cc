#include "functions/number/number_text.h"

#include <gtest/gtest.h>

#include <limits>

namespace millrace {
namespace {

std::string_view DecimalText(Decimal value, Arena& arena) {
  char* text = arena.Allocate<char>(kMaxDecimalText);
  return {text, WriteDecimal(value, text)};
}

TEST(NumberText, PrintsTheLongestValues) {
  Arena arena;
  EXPECT_EQ(IntegerText(std::numeric_limits<int64_t>::min(), arena), "-9223372036854775808");
  EXPECT_EQ(IntegerText(0, arena), "0");
  EXPECT_EQ(DecimalText({1 - kPowersOfTen[38], 38}, arena), "-0." + std::string(38, '9'));
  EXPECT_EQ(DecimalText({10, 9}, arena), "0.000000010");
  EXPECT_EQ(DecimalText({kPowersOfTen[20], 2}, arena), "1000000000000000000.00");
}

}  // namespace
}  // namespace millrace
