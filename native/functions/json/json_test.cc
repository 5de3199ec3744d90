// Limits and bad input. SQL cases and the fuzzer compare ordinary results with Flink's.
#include <gtest/gtest.h>

#include <string>

#include "core/testing/fake_host.h"
#include "functions/json/document_printer.h"
#include "functions/json/path_finder.h"
#include "functions/json/variant_text.h"

namespace millrace::json {
namespace {

using namespace std::string_literals;

class JsonLimits : public testing::Test {
 protected:
  static std::string Nested(size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  }
  Verdict Read(const std::string& text) { return document_.Read(text); }
  Match Find(const std::string& text, const std::string& path) {
    return finder_.Find(text, Path::Parse(path));
  }

  FakeHost host_;
  Arena arena_;
  PathFinder finder_{host_, arena_};
  Document& document_ = finder_.document();
  DocumentPrinter printer_{document_, arena_};
};

TEST_F(JsonLimits, NestingEndsWhereJacksonsDoes) {
  EXPECT_EQ(Read(Nested(1001)), Verdict::kInvalid);
  EXPECT_EQ(Read(Nested(1'000'000)), Verdict::kInvalid);
  ASSERT_EQ(Read(Nested(1000)), Verdict::kValid);
  EXPECT_TRUE(printer_.Print(kRoot) == Nested(1000));
  EXPECT_FALSE(printer_.Print(document_.AddArray({&kRoot, 1})));
}

TEST_F(JsonLimits, LongTokensAreRefusedOrLeftToTheJvm) {
  EXPECT_EQ(Read("-" + std::string(1000, '7')), Verdict::kValid);
  EXPECT_EQ(Read(std::string(1001, '7')), Verdict::kInvalid);
  EXPECT_EQ(Read("0." + std::string(500, '7')), Verdict::kUnknown);
  EXPECT_EQ(Read("1e2147483648"), Verdict::kUnknown);
  EXPECT_EQ(Read("{\"" + std::string(50'000, 'a') + "\":1}"), Verdict::kValid);
  EXPECT_EQ(Read("{\"" + std::string(50'001, 'a') + "\":1}"), Verdict::kUnknown);
}

TEST_F(JsonLimits, NoProperPrefixOfAnObjectIsValid) {
  const std::string text = R"({"a\u00e9é": [-1.5e+3, true, false, null, "\ud83d\ude00\n"]})";
  EXPECT_EQ(Read(text), Verdict::kValid);
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_EQ(Read(text.substr(0, size)), Verdict::kInvalid) << size;
  }
  EXPECT_EQ(Read("1\0"s), Verdict::kInvalid);
}

TEST_F(JsonLimits, InvalidUtf8IsRepairedBeforeNamesAreCompared) {
  ASSERT_EQ(Read("{\"\xFF\": 1, \"\xC3\": \"\xE2\x82\"}"), Verdict::kValid);
  EXPECT_TRUE(printer_.Print(kRoot) == "{\"\uFFFD\":\"\uFFFD\"}");
}

TEST_F(JsonLimits, APathThatMultipliesTheDocumentIsLeftToTheJvm) {
  EXPECT_EQ(Find(Nested(1000), "$..*..*..*").outcome, Match::Outcome::kUnknown);
  const Match match = Find(Nested(1000), "$..*");
  ASSERT_TRUE(match.found());
  EXPECT_FALSE(printer_.Print(match.node));
}

TEST_F(JsonLimits, LargeTextsLookForACancellation) {
  host_.cancelled = true;
  EXPECT_THROW(Read(std::string(8 << 20, ' ')), HostError);
}

TEST_F(JsonLimits, AVariantMayHaveAnyBytes) {
  VariantPrinter printer(host_, arena_);
  // {"a": [a date, a timestamp, an instant, a float, bytes]}, which only Java can build.
  const std::string variant =
      "\0\0\0\5\1\1\0\1a"
      "\2\1\0\0\x2A"
      "\3\5\0\5\x0E\x17\x1C\x22"
      "\x2C\xFF\xFF\xFF\xFF"
      "\x34\x10\x27\0\0\0\0\0\0"
      "\x30\0\0\0\0\0\0\0\0"
      "\x38\0\0\xC0\x3F"
      "\x3C\1\0\0\0\xFF"s;
  EXPECT_EQ(printer.Print(variant).value_or(""),
            R"({"a":["1969-12-31","1970-01-01T00:00:00.01","1970-01-01T00:00:00+00:00",)"
            R"(1.5,"/w=="]})");
  for (size_t size = 0; size < variant.size(); ++size) {
    EXPECT_FALSE(printer.Print(variant.substr(0, size))) << size;
  }
}

}  // namespace
}  // namespace millrace::json
