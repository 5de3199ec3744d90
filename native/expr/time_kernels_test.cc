// The kernels of times, as the evaluator binds them.
#include <gtest/gtest.h>

#include "expr/testing/query.h"

namespace millrace {
namespace {

Texts Extract(const std::string& unit, const Texts& rows) {
  const Rex call = Call("EXTRACT", "BIGINT", {Lit('\'' + unit + '\'', "SYMBOL!"), Ref(0)});
  return Native(call, "BIGINT", {"TIMESTAMP 3"}, rows);
}

Texts Format(const std::string& pattern, const Texts& rows) {
  return Apply("DATE_FORMAT", "STRING", {"TIMESTAMP 9"}, rows, {Str(pattern)});
}

TEST(Time, LiteralsAreReadInUtc) {
  const auto value = [](const std::string& text, const std::string& type) {
    return Native(Lit('\'' + text + '\'', type), type, {"INT"}, {"0"}).at(0);
  };
  EXPECT_EQ(value("1969-12-31 23:59:59.9990005", "LTZ 9"), "-1:500");
  EXPECT_EQ(value("2000-03-01", "DATE"), "11017");
  EXPECT_EQ(value("01:00:01.5", "TIME 1"), "3601500");
}

TEST(Time, IntervalsAndComparisonsKeepNanos) {
  EXPECT_EQ(
      Apply("-", "TIMESTAMP 3", {"TIMESTAMP 3"}, {"5000:7", "NULL"}, {Lit("'4000'", "INTERVAL!")}),
      Texts({"1000:7", "NULL"}));
  EXPECT_EQ(Apply("<", "BOOLEAN", {"TIMESTAMP 9", "TIMESTAMP 3"}, {"1:1, 1:2", "1:1, 1", "0:9, 1"}),
            Texts({"true", "false", "true"}));
}

TEST(Time, CastsTruncateAsFlinkDoes) {
  EXPECT_EQ(Apply("CAST", "TIMESTAMP 3", {"TIMESTAMP 9"}, {"1001:999", "1000:999", "1000:1000"}),
            Texts({"1001", "1000:999", "1000"}));
  EXPECT_EQ(Apply("CAST", "TIMESTAMP 0", {"TIMESTAMP 3"}, {"1999", "-1500"}),
            Texts({"1000", "-1000"}));
  EXPECT_EQ(Apply("CAST", "DATE", {"TIMESTAMP 3"}, {"-1", "86400000"}), Texts({"0", "1"}));
  EXPECT_EQ(Apply("CAST", "LTZ 3", {"TIMESTAMP 3"}, {"5"}, {}, {.fixed_zone_offset_millis = 1000}),
            Texts({"-995"}));
  EXPECT_EQ(Apply("Reinterpret", "BIGINT", {"TIMESTAMP 3"}, {"5:1"}), Texts({"5"}));
}

TEST(Time, ExtractDividesTowardZero) {
  EXPECT_EQ(Extract("HOUR", {"90000000", "-3600000"}), Texts({"1", "-1"}));
  EXPECT_EQ(Extract("YEAR", {"-1", "-86400000", "9000000000000000"}),
            Texts({"1970", "1969", "287168"}));
  EXPECT_EQ(Extract("WEEK", {"0", "-9000000000000000"}), Texts({"1", "row 1: host"}));
}

// Only the Table API plans this call.
TEST(Time, TimestampDiffCountsWholeUnits) {
  const auto count = [](const std::string& unit, const Texts& rows) {
    const Rex call =
        Call("TIMESTAMPDIFF", "INT", {Lit('\'' + unit + '\'', "SYMBOL!"), Ref(0), Ref(1)});
    return Native(call, "INT", {"DATE", "TIMESTAMP 3"}, rows);
  };
  EXPECT_EQ(count("HOUR", {"1, 1", "0, 7200000", "NULL, 0"}), Texts({"23", "-2", "NULL"}));
  EXPECT_EQ(count("QUARTER", {"90, 0", "90, 1", "-365, 0"}), Texts({"1", "0", "-4"}));
}

TEST(Time, TheClocksOfARowAgree) {
  Query query({.input = {"INT"},
               .select = {Call("NOW", "LTZ 3!", {}), Call("LOCALTIMESTAMP", "TIMESTAMP 3!", {}),
                          Call("CURRENT_DATE", "DATE!", {}), Call("CURRENT_TIME", "TIME 0!", {}),
                          Call("UNIX_TIMESTAMP", "BIGINT!", {})},
               .output = {"LTZ 3", "TIMESTAMP 3", "DATE", "TIME 0", "BIGINT"},
               .settings = {.fixed_zone_offset_millis = 3'600'000}});
  query.host.now = 86'399'999;
  EXPECT_EQ(query.Run({"0"}), Texts({"86399999, 89999999, 1, 3599999, 86399"}));
  query.host.now = 0;
  EXPECT_EQ(query.Run({"0"}), Texts({"0, 3600000, 0, 3600000, 0"}));
}

TEST(DateFormat, WritesNumericFields) {
  EXPECT_EQ(Format("yyyy-MM-dd'T'HH:mm:ss.SSSSSS", {"-1:999999", "-1", "951782400000"}),
            Texts({"'1969-12-31T23:59:59.999999'", "'1969-12-31T23:59:59.999000'",
                   "'2000-02-29T00:00:00.000000'"}));
  EXPECT_EQ(Format("d/M/yy H:m S", {"36600500"}), Texts({"'1/1/70 10:10 5'"}));
  EXPECT_EQ(Format("HH:mm", {"0", "59999", "60000", "59999", "-1", "9223372036854775807"}),
            Texts({"'00:00'", "'00:00'", "'00:01'", "'00:00'", "'23:59'", "row 5: host"}));
}

TEST(DateFormat, UsesAFixedZoneForLtz) {
  EXPECT_EQ(Apply("DATE_FORMAT", "STRING", {"LTZ 3"}, {"66599999", "66600000"}, {Str("dd")},
                  {.fixed_zone_offset_millis = 19'800'000}),
            Texts({"'01'", "'02'"}));
}

TEST(DateFormat, LeavesBadAndAbsurdPatternsToTheJvm) {
  for (const std::string& pattern :
       Texts{"'", "HH]", "HHH", "XXX", std::string(100'000, '['), std::string(100, '[')}) {
    EXPECT_EQ(Format(pattern, {"0"}), Texts({"row 0: host"})) << pattern.substr(0, 10);
  }
}

TEST(DateFormat, FollowsTheVersionOfTheJvm) {
  for (const auto& [version, expected] : {std::pair(17, "'3'"), std::pair(19, "'2'")}) {
    Query query({.input = {"TIMESTAMP 3"},
                 .select = {Call("DATE_FORMAT", "STRING", {Ref(0), Str("F")})},
                 .output = {"STRING"}});
    query.host.traits.feature_version = version;
    EXPECT_EQ(query.Run({"777600000"}), Texts({expected}));
  }
}

TEST(DateFormat, OutlivesItsCacheOfPatterns) {
  Texts rows;
  Texts expected;
  for (int i = 0; i < 1500; ++i) {
    rows.push_back("0, 'yy " + std::to_string(i) + '\'');
    expected.push_back("'70 " + std::to_string(i) + '\'');
  }
  EXPECT_EQ(Apply("DATE_FORMAT", "STRING", {"TIMESTAMP 3", "STRING"}, rows), expected);
}

}  // namespace
}  // namespace millrace
