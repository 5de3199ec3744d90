// The kernels of text, as the evaluator binds them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "expr/testing/query.h"

namespace millrace {
namespace {

const Texts kDeferred = {"row 0: host"};

TEST(Text, OrderIsUtf16OnlyBetweenJavaStrings) {
  EXPECT_EQ(Apply("<", "BOOLEAN", {"STRING"}, {"'😀'", "'a'"}, {Str("\uFFFD")}),
            Texts({"false", "true"}));
  const Rex piece = Call("SPLIT_INDEX", "STRING", {Ref(0), Str(","), Int(0)});
  EXPECT_EQ(Native(Call("<", "BOOLEAN", {piece, Str("\uFFFD")}), "BOOLEAN", {"STRING"}, {"'😀'"}),
            Texts({"true"}));
}

TEST(Text, SearchDoesNotPad) {
  EXPECT_EQ(Apply("SEARCH", "BOOLEAN", {"STRING"}, {"'CA'", "'CA '", "'Apple'"},
                  {Sarg({"'Apple'", "'CA'"}, "CHAR 5!")}),
            Texts({"true", "false", "true"}));
  EXPECT_EQ(Apply("SEARCH", "BOOLEAN", {"STRING"}, {"'a'", "'bz'", "'c'"},
                  {Sarg({"['b'..'c')"}, "CHAR 1!")}),
            Texts({"false", "true", "false"}));
}

TEST(Text, BinaryLiteralsAreBase64) {
  EXPECT_EQ(Apply("=", "BOOLEAN", {"VARBINARY 9"}, {"'ab'", "'a'"}, {Lit("'YWI='", "BINARY 2!")}),
            Texts({"true", "false"}));
}

TEST(Text, CastsTrimAndPadCharacters) {
  const Texts rows = {"'éèa'", "'é'"};
  EXPECT_EQ(Apply("CAST", "CHAR 2", {"STRING"}, rows), Texts({"'éè'", "'é '"}));
  EXPECT_EQ(Apply("CAST", "VARCHAR 2", {"STRING"}, rows), Texts({"'éè'", "'é'"}));
  EXPECT_EQ(Apply("CAST", "VARCHAR 2", {"VARCHAR 1"}, rows), rows);
  EXPECT_EQ(Apply("CAST", "CHAR 2", {"STRING"}, rows, {}, {.legacy_cast = true}), rows);
}

TEST(Text, CaseMappingOfAsciiAsksTheJvmNothing) {
  EXPECT_EQ(Apply("UPPER", "STRING", {"STRING"}, {"'`az{@AZ['", "''"}),
            Texts({"'`AZ{@AZ['", "''"}));
  EXPECT_EQ(Apply("LOWER", "STRING", {"STRING"}, {"'AZ['", "'@AZ[a'", "'`az{@AZ[\x7F ABCDEFGHIJ'"}),
            Texts({"'az['", "'@az[a'", "'`az{@az[\x7F abcdefghij'"}));
}

TEST(Text, CaseMappingFollowsTheJvmsTable) {
  Query query(
      {.input = {"STRING"}, .select = {Call("UPPER", "STRING", {Ref(0)})}, .output = {"STRING"}});
  query.host.traits.plain_ascii_case = false;
  Texts questions;
  query.host.on_question = [&](std::string_view topic, std::string_view page) {
    questions.push_back(std::string(topic) + ' ' + std::string(page));
    std::string entries(256 * 8, '\0');
    entries.replace('a' * 8, 2, "Ä");
    entries['a' * 8 + 7] = 2;
    return entries;
  };
  EXPECT_EQ(query.Run({"'aa'"}), Texts({"'ÄÄ'"}));
  query.ExpectJvmCall({"STRING"}, {"'ai'"}, {"STRING"}, {"'Äİ'"});
  EXPECT_EQ(query.Run({"'ai'", "'a'"}), Texts({"'Äİ'", "'Ä'"}));
  EXPECT_EQ(questions, Texts({"text/upper 0"}));
}

TEST(Text, SplitIndexKeepsEmptyPieces) {
  const auto split = [](const Texts& rows) {
    return Apply("SPLIT_INDEX", "STRING", {"STRING", "STRING", "INT"}, rows);
  };
  EXPECT_EQ(split({"'a//b', '/', 1", "'a/', '/', 1", "'a/', '/', 2", "'', '/', 0", "'a', '/', -1",
                   "'a---b', '--', 1", "'aéb', 'é', 1"}),
            Texts({"''", "''", "NULL", "NULL", "NULL", "'-b'", "'b'"}));
  EXPECT_EQ(split({"'a\u3000b', '', 1", "'\xFF/a', '/', 0"}), Texts({"'b'", "'\uFFFD'"}));
}

TEST(Text, SubstringCountsCodePoints) {
  EXPECT_EQ(Apply("SUBSTRING", "STRING", {"STRING", "INT", "INT"},
                  {"'a😀bc', 2, 2", "'abc', 0, 2", "'abc', -1, 5", "'abc', -4, 5", "'abc', 1, -1",
                   "'abc', -2147483648, 1", "'a\xE2', 2, 1"}),
            Texts({"'😀b'", "'ab'", "'c'", "''", "NULL", "''", "row 6: host"}));
  EXPECT_EQ(Apply("CHAR_LENGTH", "INT", {"STRING"}, {"'a😀'", "'\x80\xC0'"}), Texts({"2", "2"}));
}

TEST(Text, ConcatIsNullIfAnOperandIs) {
  EXPECT_EQ(Apply("CONCAT", "STRING", {"STRING", "STRING"}, {"'a', 'b'", "'a', NULL"}, {Str("!")}),
            Texts({"'ab!'", "NULL"}));
}

TEST(Text, FunctionsOfJavaStringsRepairInvalidUtf8) {
  const Texts rows = {"'a\xE2\x82'"};
  EXPECT_EQ(Apply("||", "STRING", {"STRING"}, rows, {Str("b")}), Texts({"'a\uFFFDb'"}));
  EXPECT_EQ(Apply("CONCAT", "STRING", {"STRING"}, rows, {Str("b")}), Texts({"'a\xE2\x82"
                                                                            "b'"}));
  EXPECT_EQ(Apply("HEX", "STRING", {"STRING"}, rows), Texts({"'61EFBFBD'"}));
  EXPECT_EQ(Apply("REVERSE", "STRING", {"STRING"}, rows), kDeferred);
  EXPECT_EQ(Apply("RTRIM", "STRING", {"STRING"}, rows, {Str("xy")}), kDeferred);
}

TEST(Text, HugeResultsFailBeforeTheyAreAllocated) {
  const Rex most = Int(2147483647);
  EXPECT_EQ(Apply("REPEAT", "STRING", {"STRING"}, {"''", "'ab'"}, {most}),
            Texts({"''", "row 1: java.lang.NegativeArraySizeException"}));
  const Texts too_large = {"row 0: java.lang.IllegalStateException"};
  EXPECT_EQ(Apply("REPEAT", "STRING", {"STRING"}, {"'é'"}, {most}), too_large);
  EXPECT_EQ(Apply("LPAD", "STRING", {"STRING"}, {"'a'"}, {most, Str("é")}), too_large);
  const std::string many(50'000, 'a');
  EXPECT_EQ(Apply("REPLACE", "STRING", {"STRING"}, {'\'' + many + '\''}, {Str("a"), Str(many)}),
            too_large);
  EXPECT_EQ(Apply("PRINTF", "STRING", {"STRING"}, {"'%2000000000d'"}, {Int(1)}), kDeferred);
}

TEST(Text, ALongSearchIsCancelled) {
  Query query({.input = {"STRING"},
               .select = {Call("INSTR", "INT", {Ref(0), Str("a"), Int(1), Int(9000)})},
               .output = {"INT"}});
  const Texts rows = {'\'' + std::string(10'000, 'a') + '\''};
  EXPECT_EQ(query.Run(rows), Texts({"9000"}));
  query.host.cancelled = true;
  EXPECT_THROW(query.Run(rows), HostError);
}

TEST(Text, UuidsAreRandomAndOfVersion4) {
  const Texts uuids = Native(Call("UUID", "CHAR 36!", {}), "CHAR 36!", {"INT"}, {"1", "1"});
  ASSERT_EQ(uuids.size(), 2U);
  EXPECT_NE(uuids[0], uuids[1]);
  EXPECT_THAT(uuids[0], testing::MatchesRegex("'[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-"
                                              "[89ab][0-9a-f]{3}-[0-9a-f]{12}'"));
}

}  // namespace
}  // namespace millrace
