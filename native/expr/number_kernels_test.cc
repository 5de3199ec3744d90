// The kernels of numbers, comparisons and logic, as the evaluator binds them.
#include <gtest/gtest.h>

#include "core/math_function.h"
#include "expr/testing/query.h"

namespace millrace {
namespace {

const std::string kDivision = "java.lang.ArithmeticException";

TEST(Arithmetic, IntegersWrapAtTheResultsWidth) {
  EXPECT_EQ(Apply("+", "TINYINT", {"TINYINT", "TINYINT"}, {"127, 1", "NULL, 1"}),
            Texts({"-128", "NULL"}));
  EXPECT_EQ(Apply("*", "BIGINT", {"INT", "BIGINT"}, {"-2, 4611686018427387905"}),
            Texts({"9223372036854775806"}));
  EXPECT_EQ(Apply("-", "INT", {"INT"}, {"-2147483648", "3"}), Texts({"-2147483648", "-3"}));
}

TEST(Arithmetic, DivisionNeverTraps) {
  const Texts rows = {"-9223372036854775808, -1", "-7, 2", "NULL, 0", "1, 0"};
  EXPECT_EQ(Apply("/", "BIGINT", {"BIGINT", "BIGINT"}, rows),
            Texts({"-9223372036854775808", "-3", "NULL", "row 3: " + kDivision}));
  EXPECT_EQ(Apply("MOD", "INT", {"BIGINT", "INT"}, rows),
            Texts({"0", "-1", "NULL", "row 3: " + kDivision}));
  EXPECT_EQ(Apply("MOD", "INT", {"BIGINT"}, {"10000000000"}, {Int(123)}), Texts({"1"}));
  EXPECT_EQ(Apply("/", "DOUBLE", {"DOUBLE", "INT"}, {"1, 0", "1, 4"}), Texts({"inf", "0.25"}));
}

TEST(Arithmetic, DecimalsRoundAndOverflowToNull) {
  EXPECT_EQ(Apply("*", "DECIMAL 23 3", {"BIGINT"}, {"1001", "-9223372036854775808"},
                  {Lit("'0.908'", "DECIMAL 4 3!")}),
            Texts({"908.908", "-8374821809464136433.664"}));
  EXPECT_EQ(Apply("+", "DECIMAL 4 1", {"DECIMAL 5 2", "INT"}, {"-1.25, 0", "999.95, 0", "0.04, 7"}),
            Texts({"-1.3", "NULL", "7.0"}));
  EXPECT_EQ(Apply("/", "DECIMAL 12 6", {"DECIMAL 5 2", "INT"}, {"2.00, 3", "1.00, 0"}),
            Texts({"0.666667", "row 1: " + kDivision}));
  EXPECT_EQ(Apply("MOD", "DECIMAL 5 2", {"DECIMAL 5 2", "INT"}, {"-7.50, 2", "1.00, 0"}),
            Texts({"-1.50", "row 1: host"}));
}

TEST(Rounding, LeavesAbsurdPlacesToTheJvm) {
  EXPECT_EQ(Apply("ROUND", "INT", {"INT", "INT"}, {"15, -1", "15, -99999999", "15, -2147483648"}),
            Texts({"20", "0", "row 2: host"}));
  EXPECT_EQ(Apply("TRUNCATE", "DOUBLE", {"DOUBLE", "INT"}, {"1.25, 99999999", "1e20, 0"}),
            Texts({"1.25", "row 1: host"}));
}

TEST(Mathematics, AsksTheJvmOnlyForRootsThatItAloneKnows) {
  Query query({.input = {"DOUBLE"},
               .select = {Call("POWER", "DOUBLE", {Ref(0), Lit("'0.5'", "DECIMAL 2 1!")})},
               .output = {"DOUBLE"}});
  query.host.on_math = [](MathFunction function, std::span<double> values, const double* others) {
    EXPECT_EQ(function, MathFunction::kPow);
    for (size_t i = 0; i < values.size(); ++i) values[i] += others[i];
  };
  EXPECT_EQ(query.Run({"9", "NULL", "-4"}), Texts({"3", "NULL", "-3.5"}));
  query.host.traits.feature_version = 11;
  EXPECT_EQ(query.Run({"9", "NULL", "-4"}), Texts({"9.5", "NULL", "-3.5"}));
}

TEST(Random, ASeededSequenceGoesOnInTheNextBatch) {
  Query query({.input = {"INT"},
               .select = {Call("RAND_INTEGER", "INT", {Int(42), Ref(0)})},
               .output = {"INT"}});
  EXPECT_EQ(query.Run({"100", "NULL", "100"}), Texts({"30", "NULL", "63"}));
  EXPECT_EQ(query.Run({"100", "0"}), Texts({"48", "row 1: java.lang.IllegalArgumentException"}));
}

TEST(Casts, OfNumbersAreJavas) {
  const Texts floats = {"1e10", "-1e30", "nan", "-1.9"};
  EXPECT_EQ(Apply("CAST", "INT", {"DOUBLE"}, floats),
            Texts({"2147483647", "-2147483648", "0", "-1"}));
  EXPECT_EQ(Apply("CAST", "SMALLINT", {"FLOAT"}, floats), Texts({"-1", "0", "0", "-1"}));
  EXPECT_EQ(Apply("CAST", "TINYINT", {"DECIMAL 30 1"}, {"257.9", "-1.9"}), Texts({"1", "-1"}));
  EXPECT_EQ(Apply("CAST", "DECIMAL 3 1", {"INT"}, {"99", "100"}), Texts({"99.0", "NULL"}));
  EXPECT_EQ(Apply("CAST", "DOUBLE", {"DECIMAL 5 2"}, {"0.10"}), Texts({"0.1"}));
  EXPECT_EQ(Apply("CAST", "STRING", {"SMALLINT"}, {"-12"}), Texts({"'-12'"}));
}

TEST(Comparisons, OfFloatsArePrimitiveUnlessADecimalTakesPart) {
  const Texts rows = {"nan", "-0", "1"};
  const Rex zero = Lit("'0E0'", "DOUBLE!");
  EXPECT_EQ(Apply(">=", "BOOLEAN", {"DOUBLE"}, rows, {zero}), Texts({"false", "true", "true"}));
  EXPECT_EQ(Apply("<>", "BOOLEAN", {"DOUBLE"}, rows, {zero}), Texts({"true", "false", "true"}));
  EXPECT_EQ(Apply(">=", "BOOLEAN", {"DOUBLE"}, rows, {Lit("'0.0'", "DECIMAL 2 1!")}),
            Texts({"true", "false", "true"}));
  EXPECT_EQ(Apply("=", "BOOLEAN", {"BIGINT", "FLOAT"}, {"16777217, 16777216"}), Texts({"true"}));
}

TEST(Comparisons, OfDecimalsAreExact) {
  EXPECT_EQ(Apply("<", "BOOLEAN", {"DECIMAL 23 3", "INT"}, {"0.999, 1", "1.000, 1"}),
            Texts({"true", "false"}));
  EXPECT_EQ(Apply(">", "BOOLEAN", {"DECIMAL 38 0", "DECIMAL 38 2"},
                  {"99999999999999999999999999999999999999, 1.00", "-2, -1.99"}),
            Texts({"true", "false"}));
}

TEST(Search, HasPointsGapsAndRanges) {
  const auto search = [](const Texts& ranges, const std::string& null_as) {
    return Apply("SEARCH", "BOOLEAN", {"BIGINT"}, {"1", "2", "5", "NULL"},
                 {Sarg(ranges, "INT!", null_as)});
  };
  EXPECT_EQ(search({"1", "5"}, "UNKNOWN"), Texts({"true", "false", "true", "NULL"}));
  EXPECT_EQ(search({"(..1)", "(1..5)", "(5..)"}, "TRUE"),
            Texts({"false", "true", "false", "true"}));
  EXPECT_EQ(search({"(1..2]", "[5..)"}, "FALSE"), Texts({"false", "true", "true", "false"}));
  EXPECT_EQ(Apply("SEARCH", "BOOLEAN", {"DECIMAL 23 3"}, {"1.000", "1.001", "50.000"},
                  {Sarg({"('1'..'5E+1')"}, "DECIMAL 10 0!")}),
            Texts({"false", "true", "false"}));
  EXPECT_EQ(Apply("SEARCH", "BOOLEAN", {"DOUBLE"}, {"nan", "-0"}, {Sarg({"['0'..)"}, "DOUBLE!")}),
            Texts({"false", "true"}));
}

TEST(Logic, TestsTreatNullAsNeitherValue) {
  const auto test = [](const std::string& name) {
    return Apply(name, "BOOLEAN", {"BOOLEAN"}, {"true", "false", "NULL"});
  };
  EXPECT_EQ(test("NOT"), Texts({"false", "true", "NULL"}));
  EXPECT_EQ(test("IS TRUE"), Texts({"true", "false", "false"}));
  EXPECT_EQ(test("IS NOT TRUE"), Texts({"false", "true", "true"}));
  EXPECT_EQ(test("IS FALSE"), Texts({"false", "true", "false"}));
  EXPECT_EQ(test("IS NOT FALSE"), Texts({"true", "false", "true"}));
  EXPECT_EQ(test("IS NOT NULL"), Texts({"true", "true", "false"}));
}

TEST(Logic, CoalesceEvaluatesEveryOperand) {
  const Rex first = Call("COALESCE", "INT", {Ref(0), Call("/", "INT", {Int(6), Ref(1)}), Int(9)});
  EXPECT_EQ(Native(first, "INT", {"INT", "INT"}, {"1, 2", "NULL, 2", "NULL, NULL", "1, 0"}),
            Texts({"1", "3", "9", "row 3: " + kDivision}));
}

}  // namespace
}  // namespace millrace
