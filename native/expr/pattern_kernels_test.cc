#include <gtest/gtest.h>

#include "core/errors.h"
#include "expr/testing/query.h"

namespace millrace {
namespace {

const Texts kDeferred = {"row 0: host"};

std::string Quoted(const std::string& text) { return '\'' + text + '\''; }

Texts Extract(const std::string& pattern, int group, const Texts& rows) {
  return Apply("REGEXP_EXTRACT", "STRING", {"STRING"}, rows, {Str(pattern), Int(group)});
}

Query Counting(const std::string& pattern) {
  return Query({.input = {"STRING"},
                .select = {Call("REGEXP_COUNT", "INT", {Ref(0), Str(pattern)})},
                .output = {"INT"}});
}

TEST(Like, DecodesOnlyForAWildcardCharacter) {
  EXPECT_EQ(Apply("LIKE", "BOOLEAN", {"STRING"}, {"'a\xFF'"}, {Str("a\uFFFD")}), Texts({"false"}));
  EXPECT_EQ(Apply("LIKE", "BOOLEAN", {"STRING"}, {"'a\xFF'", "'a\xE2\x82'"}, {Str("_\uFFFD")}),
            Texts({"true", "true"}));
}

TEST(Regex, SeesInvalidBytesAsJavaDoes) {
  EXPECT_EQ(Extract("a.", 0, {"'a\xFF'"}), Texts({"'a\uFFFD'"}));
}

TEST(Regex, LeavesHardRowsToTheJvm) {
  EXPECT_EQ(Extract("a*a*a*a*a*a*a*a*[bc]", 0, {Quoted(std::string(300, 'a'))}), kDeferred);
  EXPECT_EQ(Extract("(a|b)*", 1, {Quoted(std::string(100, 'a'))}), Texts({"'a'"}));
  EXPECT_EQ(Extract("(a|b)*", 1, {Quoted(std::string(5000, 'a'))}), kDeferred);
  EXPECT_EQ(Extract("(?<=a.)b", 0, {"'a😀b'"}), kDeferred);
}

TEST(Regex, LeavesOddPatternsToTheJvm) {
  for (const std::string& pattern :
       Texts{"\\X", "(a?){2}", "(?<=a+)b", "a{2}{3}", "\\2(a)(b)", "(?:(a)b)*", "(?=(a))b|c",
             std::string(5000, '(') + std::string(5000, ')'), std::string(5000, '[')}) {
    EXPECT_FALSE(HasKernel("REGEXP_EXTRACT", "STRING", {"STRING"}, {Str(pattern), Int(1)}))
        << pattern;
  }
}

TEST(Regex, SearchesALongTextInPartsAndSeesACancel) {
  std::string text;
  for (int i = 0; i < 3; ++i) text += std::string(30'000, 'x') + "é1y";
  Query query = Counting("[éz][0-9]");
  EXPECT_EQ(query.Run({Quoted(text)}), Texts({"3"}));
  query.host.cancelled = true;
  EXPECT_THROW(query.Run({Quoted(text)}), HostError);
}

TEST(Regex, WordsAreAsciiFromJava19) {
  for (const auto& [version, boundaries] : {std::pair(17, "2"), std::pair(19, "4")}) {
    Query query = Counting("\\b");
    query.host.traits.feature_version = version;
    query.host.on_question = [](std::string_view /*topic*/, std::string_view pattern) {
      const std::u32string letters = pattern == "\\p{Mn}" ? U"" : U"azéé";
      return std::string(reinterpret_cast<const char*>(letters.data()), letters.size() * 4);
    };
    EXPECT_EQ(query.Run({"'aéb'"}), Texts({boundaries}));
  }
}

}  // namespace
}  // namespace millrace
