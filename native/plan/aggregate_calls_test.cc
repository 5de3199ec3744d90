// The aggregate functions, each seen through a GROUP BY without a key.
#include "plan/aggregate_calls.h"

#include <gmock/gmock.h>

#include "plan/testing/aggregation.h"

namespace millrace {
namespace {

const std::string kLargestDecimal(38, '9');

// The function's result after each row. Rows are "+I value" or "-D value".
Lines Results(const CallSpec& call, const std::string& type, const std::string& result_type,
              const Lines& rows) {
  const bool retracts = std::ranges::any_of(rows, [](auto& row) { return row.starts_with("-D"); });
  const AggregationSpec spec{.input = {type},
                             .calls = {{"COUNT"}, call},
                             .output = {"BIGINT", result_type},
                             .retracts = retracts,
                             .update_before = false};
  Lines results = Aggregation(spec).Feed(rows);
  EXPECT_EQ(Aggregation(spec).Feed(rows, 1), results);
  for (std::string& line : results) line.erase(0, line.find(", ") + 2);
  return results;
}

Lines Results(const std::string& name, const std::string& type, const Lines& rows) {
  return Results({name, 0}, type, type, rows);
}

TEST(SumTest, WrapsAtTheArgumentsWidth) {
  EXPECT_EQ(Results("SUM", "TINYINT", {"NULL", "127", "1"}), Lines({"NULL", "127", "-128"}));
  EXPECT_EQ(Results("$SUM0", "SMALLINT", {"NULL", "32767", "2"}), Lines({"0", "32767", "-32767"}));
  EXPECT_EQ(Results("SUM", "BIGINT", {"9223372036854775807", "1"}).back(), "-9223372036854775808");
}

TEST(SumTest, AddsFloatsInOrderAndAtTheirWidth) {
  EXPECT_EQ(Results("SUM", "DOUBLE", {"1e16", "1", "-1e16"}).back(), "0");
  EXPECT_EQ(Results("SUM", "FLOAT", {"16777216", "1", "-16777216"}).back(), "0");
  EXPECT_EQ(Results("SUM", "DOUBLE", {"-0.0"}).back(), "-0");
  EXPECT_EQ(Results("$SUM0", "DOUBLE", {"-0.0"}).back(), "0");
}

TEST(SumTest, IsNullOnceAllValuesAreRetracted) {
  EXPECT_EQ(Results("SUM", "INTEGER", {"NULL", "NULL", "4", "-D 4", "-D 3"}),
            Lines({"NULL", "NULL", "4", "NULL", "-3"}));
}

TEST(SumTest, OnlySumRecoversFromDecimalOverflow) {
  const Lines rows = {kLargestDecimal, kLargestDecimal, "5"};
  EXPECT_EQ(Results("SUM", "DECIMAL 38 0", rows), Lines({kLargestDecimal, "NULL", "5"}));
  EXPECT_EQ(Results("$SUM0", "DECIMAL 38 0", rows), Lines({kLargestDecimal, "NULL", "NULL"}));
  EXPECT_EQ(Results({"AVG", 0}, "DECIMAL 38 0", "DECIMAL 38 6", rows).back(), "NULL");
}

TEST(AverageTest, SumsWideAndTruncates) {
  EXPECT_EQ(Results("AVG", "TINYINT", {"NULL", "127", "126"}), Lines({"NULL", "127", "126"}));
  EXPECT_EQ(Results("AVG", "INTEGER", {"-1", "-2"}).back(), "-1");
  EXPECT_EQ(Results("AVG", "FLOAT", {"16777216", "3", "-16777216"}).back(), "1");
}

TEST(AverageTest, DividesTheSmallestLongByMinusOne) {
  EXPECT_EQ(Results("AVG", "BIGINT", {"NULL", "NULL", "-D -9223372036854775808"}).back(),
            "-9223372036854775808");
}

TEST(AverageTest, RoundsDecimalsToAtLeastSixPlaces) {
  EXPECT_EQ(Results({"AVG", 0}, "DECIMAL 5 2", "DECIMAL 38 6", {"1.00", "1.00", "0.00", "-D 1.00"}),
            Lines({"1.000000", "1.000000", "0.666667", "0.500000"}));
}

TEST(ExtremeTest, WithoutRetractionsOnlyAFirstNanCounts) {
  EXPECT_EQ(Results("MAX", "DOUBLE", {"nan", "1"}).back(), "nan");
  EXPECT_EQ(Results("MAX", "DOUBLE", {"1", "nan"}).back(), "1");
  EXPECT_EQ(Results("MIN", "DOUBLE", {"0.0", "-0.0"}).back(), "0");
}

TEST(ExtremeTest, WithRetractionsFloatsHaveATotalOrder) {
  EXPECT_EQ(Results("MAX", "DOUBLE", {"1", "nan", "-D -nan"}), Lines({"1", "nan", "1"}));
  EXPECT_EQ(Results("MIN", "FLOAT", {"0.0", "-0.0", "-D -0.0"}), Lines({"0", "-0", "0"}));
}

TEST(ExtremeTest, OrdersEveryKindOfValue) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"BOOLEAN", "false", "true"},
      {"SMALLINT", "-300", "2"},
      {"DATE", "-1", "1"},
      {"TIME_WITHOUT_TIME_ZONE", "1", "1000"},
      {"DECIMAL 5 2", "-0.01", "0.01"},
      {"DECIMAL 38 0", "-" + kLargestDecimal, kLargestDecimal},
      {"TIMESTAMP_WITHOUT_TIME_ZONE 9", "7:1", "7:2"},
      {"TIMESTAMP_WITH_LOCAL_TIME_ZONE 3", "-7", "7"},
      {"VARCHAR", "'z'", "'été, and a long tail'"},
  };
  for (const auto& [type, low, high] : cases) {
    SCOPED_TRACE(type);
    EXPECT_EQ(Results("MAX", type, {low, high, "NULL", low}), Lines({low, high, high, high}));
    EXPECT_EQ(Results("MIN", type, {high, low, high}), Lines({high, low, low}));
    EXPECT_EQ(Results("MAX", type, {low, high, "-D " + high}), Lines({low, high, low}));
    EXPECT_EQ(Results("MIN", type, {high, low, "-D " + low}), Lines({high, low, high}));
    EXPECT_EQ(Results({"COUNT", 0, -1, true}, type, "BIGINT", {low, "NULL", high, low}),
              Lines({"1", "1", "2", "2"}));
  }
}

TEST(ExtremeTest, AValueRetractedTooEarlyCanWinARescan) {
  EXPECT_EQ(Results("MAX", "INTEGER", {"1", "2", "1", "-D 9", "-D 2"}).back(), "9");
}

TEST(DistinctTest, TakesAllNansForOneAndTheZerosForTwo) {
  EXPECT_EQ(Results({"COUNT", 0, -1, true}, "DOUBLE", "BIGINT", {"nan", "-nan", "0.0", "-0.0"}),
            Lines({"1", "1", "2", "3"}));
}

TEST(DistinctTest, SharesOneViewAmongMoreCallsThanAWordHasBits) {
  AggregationSpec spec{.input = {"INTEGER", "BOOLEAN"}, .update_before = false};
  std::string first = "+I 0";
  std::string second = "+U 1";
  spec.calls.assign(70, {"COUNT", 0, 1, true});
  spec.calls.back().filter = -1;
  spec.output.assign(70, "BIGINT");
  for (int i = 0; i < 68; ++i) first += ", 0", second += ", 1";
  EXPECT_EQ(Aggregation(spec).Feed({"5, false", "5, true", "5, true"}),
            Lines({first + ", 1", second + ", 1"}));
}

TEST(AggregateCallsTest, HasNoKernelForCollect) {
  const Json calls = Json::Parse(R"([{"internalName": "$COLLECT$1", "argList": [0],
      "filterArg": -1, "distinct": false, "approximate": false}])");
  EXPECT_FALSE(PlanTransientKernels(calls, Type::Row({Type::Of(TypeId::kVarchar)})));
}

}  // namespace
}  // namespace millrace
