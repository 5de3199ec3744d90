#include "functions/number/float_text.h"

#include <gtest/gtest.h>

#include <limits>
#include <string>

namespace millrace {
namespace {

constexpr JvmTraits kOld{.feature_version = 18};
constexpr JvmTraits kNew{.feature_version = 19};

std::string Text(double value, const JvmTraits& jvm) {
  char text[kMaxFloatTextSize];
  return {text, PrintDouble(value, jvm, text)};
}

std::string Text(float value, const JvmTraits& jvm) {
  char text[kMaxFloatTextSize];
  return {text, PrintFloat(value, jvm, text)};
}

TEST(FloatText, HasJavasLayout) {
  for (const JvmTraits& jvm : {kOld, kNew}) {
    EXPECT_EQ(Text(-0.0, jvm), "-0.0");
    EXPECT_EQ(Text(0.001, jvm), "0.001");
    EXPECT_EQ(Text(9.999e-4, jvm), "9.999E-4");
    EXPECT_EQ(Text(9999000.0, jvm), "9999000.0");
    EXPECT_EQ(Text(1e7F, jvm), "1.0E7");
    EXPECT_EQ(Text(-std::numeric_limits<double>::max(), jvm), "-1.7976931348623157E308");
    EXPECT_EQ(Text(std::numeric_limits<double>::denorm_min(), jvm), "4.9E-324");
  }
}

TEST(FloatText, IsTheShortestOnlyFromJdk19) {
  EXPECT_EQ(Text(2e23, kOld), "1.9999999999999998E23");
  EXPECT_EQ(Text(2e23, kNew), "2.0E23");
  EXPECT_EQ(Text(2.82879384806159e17, kOld), "2.82879384806159008E17");
  EXPECT_EQ(Text(2.82879384806159e17, kNew), "2.82879384806159E17");
  EXPECT_EQ(Text(0x1p-44, kOld), "5.6843418860808015E-14");
  EXPECT_EQ(Text(0x1p-44, kNew), "5.684341886080802E-14");
  EXPECT_EQ(Text(0x1p31F, kOld), "2.14748365E9");
  EXPECT_EQ(Text(0x1p31F, kNew), "2.1474836E9");
}

TEST(FloatText, BecomesADecimalAsItIsPrinted) {
  EXPECT_TRUE(DoubleToDecimal(2.82879384806159e17, 20, 0, kOld) == 282879384806159008);
  EXPECT_TRUE(DoubleToDecimal(2.82879384806159e17, 20, 0, kNew) == 282879384806159000);
  EXPECT_TRUE(DoubleToDecimal(-1.005, 3, 2, kOld) == -101);
  EXPECT_FALSE(DoubleToDecimal(9.995, 3, 2, kOld).has_value());
}

TEST(FloatText, ParsesAbsurdLengthsAndExponents) {
  const std::string zeros(100'000, '0');
  EXPECT_EQ(ParseDouble("0." + zeros + "1e100001"), 1.0);
  EXPECT_EQ(ParseDouble("0x1" + zeros + "p-400000"), 1.0);
  EXPECT_EQ(ParseDouble("1" + zeros), std::numeric_limits<double>::infinity());
  EXPECT_EQ(ParseFloat("1e-99999999999999999999"), 0.0F);
  EXPECT_EQ(ParseFloat("0x1p99999999999999999999"), std::numeric_limits<float>::infinity());
}

}  // namespace
}  // namespace millrace
